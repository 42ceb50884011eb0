package dev.numerator.testing;

import dev.numerator.autoconfigure.NumeratorAutoConfiguration;
import java.util.List;
import java.util.Queue;
import java.util.UUID;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.function.Consumer;
import org.springframework.boot.autoconfigure.ImportAutoConfiguration;
import org.springframework.boot.convert.ApplicationConversionService;
import org.springframework.boot.jdbc.autoconfigure.DataSourceAutoConfiguration;
import org.springframework.boot.jdbc.autoconfigure.DataSourceTransactionManagerAutoConfiguration;
import org.springframework.boot.jdbc.autoconfigure.JdbcTemplateAutoConfiguration;
import org.springframework.boot.test.util.TestPropertyValues;
import org.springframework.boot.transaction.autoconfigure.TransactionAutoConfiguration;
import org.springframework.context.annotation.AnnotationConfigApplicationContext;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.jdbc.datasource.DriverManagerDataSource;

/**
 * A new, empty database, and the nodes that run on it. Closing it stops them and drops it:
 *
 * <pre>{@code
 * @AutoClose static final TestDatabase database = new TestDatabase(Engine.H2);
 *
 * Node node = database.start("numerator.sequences.order.pattern=ORD-{seq:6}");
 * }</pre>
 */
public final class TestDatabase implements AutoCloseable {

    private final Engine engine;
    private final String name =
            "test_" + UUID.randomUUID().toString().replace("-", "").substring(0, 16);
    private final String url;
    private final String user;
    private final String password;
    private final Queue<Node> nodes = new ConcurrentLinkedQueue<>();

    public TestDatabase(Engine engine) {
        this.engine = engine;
        if (engine == Engine.H2) {
            url = "jdbc:h2:mem:" + name + ";DB_CLOSE_DELAY=-1";
            user = "sa";
            password = "secret";
            jdbc().execute("SELECT 1");
        } else {
            url = engine.setting("URL").replaceFirst("(//[^/]+/)[^?]*", "$1" + name);
            user = engine.setting("USER");
            password = engine.setting("PASSWORD");
            connect(engine.setting("URL")).execute("CREATE DATABASE " + name);
        }
    }

    public Engine engine() {
        return engine;
    }

    public String name() {
        return name;
    }

    public String url() {
        return url;
    }

    public String user() {
        return user;
    }

    public String password() {
        return password;
    }

    /** An operator's access: every statement commits on a connection of its own. */
    public JdbcTemplate jdbc() {
        return connect(url);
    }

    /** The properties that make this the application's database. */
    public String[] properties() {
        return new String[] {
            "spring.datasource.url=" + url,
            "spring.datasource.username=" + user,
            "spring.datasource.password=" + password,
            "spring.datasource.hikari.minimum-idle=0"
        };
    }

    /** Starts an application with JDBC, transactions and Numerator. Properties are written "key=value". */
    public Node start(String... properties) {
        return start(context -> {}, properties);
    }

    /** The same, after {@code setUp} has added beans or configuration classes to the context. */
    public Node start(Consumer<AnnotationConfigApplicationContext> setUp, String... properties) {
        AnnotationConfigApplicationContext context = new AnnotationConfigApplicationContext();
        context.getBeanFactory().setConversionService(ApplicationConversionService.getSharedInstance());
        context.setAllowCircularReferences(false);
        TestPropertyValues.of(properties()).and(List.of(properties)).applyTo(context);
        setUp.accept(context);
        context.register(JdbcApplication.class);
        context.refresh();
        Node node = new Node(context);
        nodes.add(node);
        return node;
    }

    /** Shuts down the nodes that still run. */
    public void stopNodes() {
        for (Node node = nodes.poll(); node != null; node = nodes.poll()) {
            node.close();
        }
    }

    @Override
    public void close() {
        stopNodes();
        if (engine == Engine.H2) {
            jdbc().execute("DROP ALL OBJECTS; SET DB_CLOSE_DELAY 0");
        } else {
            connect(engine.setting("URL"))
                    .execute("DROP DATABASE " + name + (engine == Engine.POSTGRESQL ? " WITH (FORCE)" : ""));
        }
    }

    private JdbcTemplate connect(String to) {
        return new JdbcTemplate(new DriverManagerDataSource(to, user, password));
    }

    @ImportAutoConfiguration({
        DataSourceAutoConfiguration.class,
        DataSourceTransactionManagerAutoConfiguration.class,
        JdbcTemplateAutoConfiguration.class,
        TransactionAutoConfiguration.class,
        NumeratorAutoConfiguration.class
    })
    static class JdbcApplication {}
}
