package dev.numerator.sample.messaging;

import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.springframework.amqp.AmqpException;
import org.springframework.amqp.rabbit.connection.CorrelationData;
import org.springframework.amqp.rabbit.core.RabbitTemplate;
import org.springframework.context.annotation.Profile;
import org.springframework.stereotype.Component;

/**
 * Sends persistent JSON messages, and returns once the broker has them in a queue. After an {@link AmqpException} a
 * message may or may not have arrived, so senders try again and listeners must bear a repeat.
 */
@Component
@Profile("full")
public class Publisher {

    private static final long PATIENCE_SECONDS = 10;

    private final RabbitTemplate rabbit;

    public Publisher(RabbitTemplate rabbit) {
        this.rabbit = rabbit;
    }

    /** Sends one payload. A {@link Message} is sent as it is. */
    public void publish(String exchange, String routingKey, Object payload) {
        publishAll(exchange, routingKey, List.of(payload));
    }

    /** Sends one message for each payload, in order, and only then waits for the confirms. */
    public void publishAll(String exchange, String routingKey, Collection<?> payloads) {
        List<CorrelationData> receipts = new ArrayList<>();
        rabbit.invoke(channel -> {
            for (Object payload : payloads) {
                CorrelationData receipt = new CorrelationData();
                channel.convertAndSend(exchange, routingKey, payload, receipt);
                receipts.add(receipt);
            }
            return receipts;
        });
        String route = "exchange '" + exchange + "' with key '" + routingKey + "'";
        receipts.forEach(receipt -> awaitConfirm(receipt, route));
    }

    private static void awaitConfirm(CorrelationData receipt, String route) {
        try {
            CorrelationData.Confirm confirm = receipt.getFuture().get(PATIENCE_SECONDS, TimeUnit.SECONDS);
            if (!confirm.ack()) {
                throw new AmqpException("The broker refused a message to " + route + ": " + confirm.reason());
            }
            // The broker confirms a message that no queue takes too, after returning it.
            if (receipt.getReturned() != null) {
                throw new AmqpException("No queue takes messages to " + route);
            }
        } catch (ExecutionException | TimeoutException e) {
            throw new AmqpException("The broker did not confirm a message to " + route, e);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new AmqpException("Interrupted while waiting for the confirm of a message to " + route, e);
        }
    }
}
