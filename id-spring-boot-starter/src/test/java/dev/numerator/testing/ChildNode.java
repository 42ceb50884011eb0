package dev.numerator.testing;

import ch.qos.logback.classic.Level;
import ch.qos.logback.classic.Logger;
import java.util.List;
import java.util.function.Consumer;
import org.slf4j.LoggerFactory;
import org.springframework.boot.convert.ApplicationConversionService;
import org.springframework.boot.test.util.TestPropertyValues;
import org.springframework.context.annotation.AnnotationConfigApplicationContext;

/** The application of a {@link ChildJvm}, on a database that its parent has made. */
public final class ChildNode {

    private ChildNode() {}

    /** Properties are written "key=value". The application closes when the JVM shuts down. */
    public static Node start(Consumer<AnnotationConfigApplicationContext> setUp, List<String> properties) {
        ((Logger) LoggerFactory.getLogger(Logger.ROOT_LOGGER_NAME)).setLevel(Level.ERROR);
        AnnotationConfigApplicationContext context = new AnnotationConfigApplicationContext();
        context.getBeanFactory().setConversionService(ApplicationConversionService.getSharedInstance());
        TestPropertyValues.of(properties).applyTo(context);
        setUp.accept(context);
        context.register(TestDatabase.JdbcApplication.class);
        context.refresh();
        context.registerShutdownHook();
        return new Node(context);
    }
}
