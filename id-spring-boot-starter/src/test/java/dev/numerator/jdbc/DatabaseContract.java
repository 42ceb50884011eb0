package dev.numerator.jdbc;

import dev.numerator.entity.JpaContract;
import dev.numerator.lifecycle.LifecycleContract;
import dev.numerator.testing.Engine;
import dev.numerator.testing.TestDatabase;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.Tag;

/**
 * Every contract that a database must keep. A database needs one subclass, and its constant in {@link Engine}.
 *
 * <p>To run one contract, name its tag: {@code -Dtest=H2Test -Dgroups=gapless}.
 */
abstract class DatabaseContract {

    private final Engine engine;

    DatabaseContract(Engine engine) {
        this.engine = engine;
    }

    /** A type for a key column that takes "a" and "A" for one text. It may first be created in the database. */
    abstract String caselessText(TestDatabase database);

    /** A query that counts the sessions in the current database, apart from the one that asks. */
    abstract String countSessions();

    /** The statement that makes a session read-only, or null if there is none. */
    abstract String makeReadOnly();

    @Nested
    @Tag("rows")
    class Rows extends JdbcStoreContract {
        Rows() {
            super(engine, false);
        }
    }

    @Nested
    @Tag("serializable-rows")
    class SerializableRows extends JdbcStoreContract {
        SerializableRows() {
            super(engine, true);
        }
    }

    @Nested
    @Tag("store")
    class Store extends StoreContract {
        Store() {
            super(engine);
        }

        @Override
        String caselessText() {
            return DatabaseContract.this.caselessText(database);
        }
    }

    @Nested
    @Tag("resilience")
    class Resilience extends ResilienceContract {
        Resilience() {
            super(engine, makeReadOnly());
        }
    }

    @Nested
    @Tag("many-counters")
    class ManyCounters extends ManyCountersContract {
        ManyCounters() {
            super(engine);
        }
    }

    @Nested
    @Tag("lease")
    class Lease extends LeaseContract {
        Lease() {
            super(engine);
        }
    }

    @Nested
    @Tag("gapless")
    class Gapless extends GaplessContract {
        Gapless() {
            super(engine);
        }
    }

    @Nested
    @Tag("tenant-schema")
    class TenantSchema extends TenantSchemaContract {
        TenantSchema() {
            super(engine);
        }
    }

    @Nested
    @Tag("legacy")
    class Legacy extends LegacyContract {
        Legacy() {
            super(engine);
        }
    }

    @Nested
    @Tag("takeover")
    class Takeover extends TakeoverContract {
        Takeover() {
            super(engine);
        }
    }

    @Nested
    @Tag("jpa")
    class Jpa extends JpaContract {
        Jpa() {
            super(engine);
        }
    }

    @Nested
    @Tag("lifecycle")
    class Lifecycle extends LifecycleContract {
        Lifecycle() {
            super(engine, countSessions());
        }
    }
}
