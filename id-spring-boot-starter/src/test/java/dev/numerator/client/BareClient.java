package dev.numerator.client;

import dev.numerator.SequenceGenerator;
import org.springframework.boot.SpringApplication;
import org.springframework.boot.autoconfigure.EnableAutoConfiguration;
import org.springframework.context.ConfigurableApplicationContext;

/** An application for a class path with only the starter's required dependencies. */
@EnableAutoConfiguration
public final class BareClient {

    public static void main(String[] arguments) {
        try (ConfigurableApplicationContext context = SpringApplication.run(BareClient.class, arguments)) {
            System.out.println(
                    "Drew " + context.getBean(SequenceGenerator.class).next("alone", 4));
        }
    }
}
