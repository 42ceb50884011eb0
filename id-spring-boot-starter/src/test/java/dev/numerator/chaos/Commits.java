package dev.numerator.chaos;

import dev.numerator.testing.Engine;
import dev.numerator.testing.FaultProxy;
import dev.numerator.testing.FaultProxy.Cut;
import dev.numerator.testing.TestDatabase;
import java.util.function.Supplier;
import java.util.regex.Pattern;

/** Lets a proxy cut connections at their commits, on MySQL and PostgreSQL. */
final class Commits {

    private static final Pattern COMMIT = Pattern.compile("(?i)\\bcommit\\b");

    private Commits() {}

    /** A URL through the proxy that shows it the word: no TLS, and no statement that goes by a prepared name. */
    static String visibleUrl(FaultProxy proxy, TestDatabase database) {
        return proxy.reroute(database.url())
                + (database.engine() == Engine.MYSQL
                        ? "?sslMode=DISABLED&allowPublicKeyRetrieval=true"
                        : "?sslmode=disable&prepareThreshold=0");
    }

    /** Asks for the fate of each commit. */
    static void cut(FaultProxy proxy, Supplier<Cut> fate) {
        proxy.cut(request -> COMMIT.matcher(request).find() ? fate.get() : Cut.NONE);
    }
}
