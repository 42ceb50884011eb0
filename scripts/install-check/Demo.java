package demo;

import jakarta.persistence.EntityManager;
import org.springframework.boot.SpringApplication;
import org.springframework.boot.autoconfigure.SpringBootApplication;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.transaction.support.TransactionTemplate;

/** Starts the README's code and saves its entity. With -Dstay=true it waits for DevTools to restart it. */
@SpringBootApplication
public class Demo {

    public static void main(String[] args) throws InterruptedException {
        System.out.println("threads before the start: " + ourThreads());
        ConfigurableApplicationContext context = SpringApplication.run(Demo.class, args);
        Purchase purchase = new Purchase();
        context.getBean(TransactionTemplate.class)
                .executeWithoutResult(status -> context.getBean(EntityManager.class).persist(purchase));
        System.out.println("saved " + purchase.id + " " + purchase.number + " with " + ourThreads() + " threads");
        if (Boolean.getBoolean("stay")) {
            Thread.sleep(60_000);
        } else {
            context.close();
        }
    }

    private static long ourThreads() {
        return Thread.getAllStackTraces().keySet().stream()
                .filter(thread -> thread.getName().startsWith("numerator"))
                .count();
    }
}
