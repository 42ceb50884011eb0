package dev.numerator.sample.sale;

import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import org.springframework.context.annotation.Profile;
import org.springframework.data.redis.core.StringRedisTemplate;
import org.springframework.stereotype.Component;
import tools.jackson.databind.json.JsonMapper;

/** The sales in Redis. Every change is one script, and so atomic. */
@Component
@Profile("full")
class Shelf {

    static final String STREAM = "sale:accepted";

    private final StringRedisTemplate redis;
    private final JsonMapper json;
    private final Duration keepKeys;
    private final Script stage;
    private final Script advance;
    private final Script look;
    private final Script buy;
    private final Script giveBack;

    Shelf(StringRedisTemplate redis, JsonMapper json, SaleSettings settings) {
        this.redis = redis;
        this.json = json;
        this.keepKeys = settings.keepKeys();
        this.stage = new Script(redis, "stage");
        this.advance = new Script(redis, "clock", "advance");
        this.look = new Script(redis, "clock", "look");
        this.buy = new Script(redis, "clock", "buy");
        this.giveBack = new Script(redis, "give-back");
    }

    void stage(Sale sale) {
        Terms terms = sale.terms();
        stage.run(
                List.of(saleKey(sale.id())),
                terms.startsAt().toEpochMilli(),
                terms.endsAt().toEpochMilli(),
                sale.code(),
                terms.limitPerBuyer(),
                terms.stock(),
                terms.endsAt().plus(keepKeys).toEpochMilli(),
                json.writeValueAsString(terms));
    }

    /** Lets a staged sale sell. Once it is over, returns its final number of purchases: 0 if its keys are gone. */
    Optional<Long> advance(Sale sale) {
        return advance
                .run(
                        List.of(saleKey(sale.id()), buyersKey(sale.id())),
                        sale.terms().endsAt().toEpochMilli())
                .stream()
                .findFirst()
                .map(Long::valueOf);
    }

    /** Asks for the database's row only if Redis does not have the sale. */
    SaleView view(long id, Supplier<Sale> stored) {
        List<String> seen = look.run(List.of(saleKey(id)));
        Instant now = Instant.ofEpochMilli(Long.parseLong(seen.get(1)));
        if (seen.get(0).equals("MISSING")) {
            Sale sale = stored.get();
            SaleView.Phase untilEnd =
                    sale.state() == Sale.State.LISTED ? SaleView.Phase.UPCOMING : SaleView.Phase.SUSPENDED;
            SaleView.Phase phase = now.isBefore(sale.terms().endsAt()) ? untilEnd : SaleView.Phase.OVER;
            return new SaleView(id, sale.terms(), phase, sale.unsold(), null, now);
        }
        return new SaleView(
                id,
                json.readValue(seen.get(4), Terms.class),
                SaleView.Phase.valueOf(seen.get(0)),
                Integer.parseInt(seen.get(2)),
                seen.get(3).isEmpty() ? null : seen.get(3),
                now);
    }

    Outcome buy(Purchase purchase, String code) {
        List<String> answer = buy.run(
                List.of(
                        saleKey(purchase.saleId()),
                        buyersKey(purchase.saleId()),
                        purchaseKey(purchase.number()),
                        STREAM),
                purchase.buyer(),
                code,
                purchase.quantity(),
                purchase.number(),
                json.writeValueAsString(purchase));
        if (answer.get(0).equals("ACCEPTED")) {
            return new Outcome(null, purchase.number());
        }
        return new Outcome(Refusal.valueOf(answer.get(0)), answer.size() > 1 ? answer.get(1) : null);
    }

    Optional<Purchase> purchase(String number) {
        return Optional.ofNullable(redis.opsForValue().get(purchaseKey(number)))
                .map(text -> json.readValue(text, Purchase.class));
    }

    void giveBack(Purchase purchase) {
        giveBack.run(List.of(saleKey(purchase.saleId())), purchase.number(), purchase.quantity());
    }

    private static String saleKey(long id) {
        return "sale:" + id;
    }

    private static String buyersKey(long id) {
        return saleKey(id) + ":buyers";
    }

    private static String purchaseKey(String number) {
        return "sale:purchase:" + number;
    }
}
