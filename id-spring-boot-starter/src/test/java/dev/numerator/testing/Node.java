package dev.numerator.testing;

import dev.numerator.SequenceGenerator;
import org.springframework.context.ConfigurableApplicationContext;

/** One running application. */
public record Node(ConfigurableApplicationContext context) implements AutoCloseable {

    public SequenceGenerator generator() {
        return bean(SequenceGenerator.class);
    }

    public <T> T bean(Class<T> type) {
        return context.getBean(type);
    }

    @Override
    public void close() {
        context.close();
    }
}
