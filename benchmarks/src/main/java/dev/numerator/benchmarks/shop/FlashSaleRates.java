package dev.numerator.benchmarks.shop;

import dev.numerator.sample.sale.Checkout;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Accepted purchases per second, of the sample and of the usual design, in turns, and then of the sample over HTTP. A
 * turn of ours lasts until the relay has caught up. It empties the sample's queue: use throwaway servers.
 *
 * <p>Arguments: seconds per turn (2), rounds (3), warm-up rounds (2), threads (64).
 */
public final class FlashSaleRates {

    private static final int HTTP_BUYERS = 4_000;
    private static final int HTTP_SALES_PER_SECOND = 5;
    /** Each request is another pair of buyer and sale, so that each is accepted. */
    private static final String WRK_SCRIPT = """
            local cookies, sales, sent = {%s}, {%s}, 0
            function request()
              local cookie, sale = cookies[sent %% #cookies + 1], sales[math.floor(sent / #cookies) %% #sales + 1]
              sent = sent + 1
              return wrk.format('POST', '/api/sales/' .. sale[1] .. '/purchases',
                {['Cookie'] = cookie, ['X-XSRF-TOKEN'] = '%s', ['Content-Type'] = 'application/json'},
                '{"quantity":1,"code":"' .. sale[2] .. '"}')
            end
            function done(run, latency)
              local e = run.errors
              print('RESULT', run.requests / run.duration * 1e6, latency:percentile(99) / 1e3,
                e.connect + e.read + e.write + e.status + e.timeout)
            end
            """;

    private final AtomicLong buyers = new AtomicLong();
    private final SaleNode node;
    private final ExecutorService pool;
    private final int threads;

    private FlashSaleRates(SaleNode node, ExecutorService pool, int threads) {
        this.node = node;
        this.pool = pool;
        this.threads = threads;
    }

    public static void main(String[] args) throws Exception {
        int seconds = argument(args, 0, 2);
        int rounds = argument(args, 1, 3);
        int warmup = argument(args, 2, 2);
        int threads = argument(args, 3, 64);
        ExecutorService pool = Executors.newFixedThreadPool(threads);
        try (SaleNode node = new SaleNode()) {
            new FlashSaleRates(node, pool, threads).measure(seconds, rounds, warmup);
        } finally {
            pool.shutdownNow();
        }
    }

    private void measure(int seconds, int rounds, int warmup) throws Exception {
        SaleNode.OpenSale sale = node.list();
        Checkout checkout = node.context.getBean(Checkout.class);
        double[] usual = new double[rounds];
        double[] ours = new double[rounds];
        try (UsualCheckout baseline = new UsualCheckout(node.context, sale.code(), SaleNode.STOCK)) {
            for (int round = -warmup; round < rounds; round++) {
                usual[Math.max(0, round)] = turn(seconds, buyer -> baseline.buy(buyer, sale.code(), 1));
                ours[Math.max(0, round)] = turn(seconds, buyer -> checkout.buy(sale.id(), buyer, sale.code(), 1));
            }
        }
        List<String> cookies = IntStream.range(0, HTTP_BUYERS)
                .mapToObj(i -> CompletableFuture.supplyAsync(() -> node.cookies("visitor-" + i), pool))
                .toList()
                .stream()
                .map(CompletableFuture::join)
                .toList();
        overHttp(cookies, Math.max(1, 3 * warmup * seconds));
        HttpFigures http = overHttp(cookies, 2 * seconds);
        Arrays.sort(usual);
        Arrays.sort(ours);
        int middle = rounds / 2;
        System.out.printf(
                Locale.ROOT,
                """
                | Design | Purchases/s | p99 | Ratio | Target |
                |---|--:|--:|--:|--:|
                | Three Redis calls, then a confirmed publish | %,.0f | | | |
                | One script, and the relay | %,.0f | | %.1f× | 2× |
                | The same over HTTP, with sessions | %,.0f | %.0f ms | | |
                """,
                usual[middle],
                ours[middle],
                ours[middle] / usual[middle],
                http.rate(),
                http.p99Millis());
    }

    private double turn(int seconds, Consumer<String> buy) throws InterruptedException, ExecutionException {
        long before = buyers.get();
        long start = System.nanoTime();
        Callable<Boolean> loop = () -> {
            while (System.nanoTime() - start < TimeUnit.SECONDS.toNanos(seconds)) {
                buy.accept("buyer-" + buyers.incrementAndGet());
            }
            return true;
        };
        for (Future<Boolean> done : pool.invokeAll(Collections.nCopies(threads, loop))) {
            done.get();
        }
        node.awaitRelay();
        return (buyers.get() - before) * 1e9 / (System.nanoTime() - start);
    }

    private HttpFigures overHttp(List<String> cookies, int seconds) throws IOException, InterruptedException {
        String sales = Stream.generate(node::list)
                .limit((long) HTTP_SALES_PER_SECOND * seconds)
                .map(sale -> "{'" + sale.id() + "','" + sale.code() + "'}")
                .collect(Collectors.joining(","));
        Path script = Files.createTempFile("flash-sale", ".lua");
        try {
            Files.writeString(
                    script, WRK_SCRIPT.formatted("'" + String.join("','", cookies) + "'", sales, SaleNode.csrfToken()));
            Process wrk = new ProcessBuilder(
                            "wrk", "-t1", "-c" + threads, "-d" + seconds, "--timeout=10", "-s" + script, node.root)
                    .redirectErrorStream(true)
                    .start();
            String report = new String(wrk.getInputStream().readAllBytes(), StandardCharsets.UTF_8);
            String[] result =
                    report.substring(report.lastIndexOf("RESULT") + 1).strip().split("\t", -1);
            if (wrk.waitFor() != 0 || result.length != 4 || !result[3].equals("0")) {
                throw new IllegalStateException("Purchases failed:\n" + report);
            }
            node.awaitRelay();
            return new HttpFigures(Double.parseDouble(result[1]), Double.parseDouble(result[2]));
        } finally {
            Files.delete(script);
        }
    }

    private static int argument(String[] args, int index, int otherwise) {
        return args.length > index ? Integer.parseInt(args[index]) : otherwise;
    }

    private record HttpFigures(double rate, double p99Millis) {}
}
