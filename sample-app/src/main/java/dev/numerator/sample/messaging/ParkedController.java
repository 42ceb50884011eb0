package dev.numerator.sample.messaging;

import com.rabbitmq.client.GetResponse;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.Predicate;
import org.springframework.amqp.core.Message;
import org.springframework.amqp.core.MessageDeliveryMode;
import org.springframework.amqp.rabbit.core.RabbitTemplate;
import org.springframework.amqp.rabbit.support.DefaultMessagePropertiesConverter;
import org.springframework.amqp.rabbit.support.MessagePropertiesConverter;
import org.springframework.context.annotation.Profile;
import org.springframework.http.HttpStatus;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.RestController;
import org.springframework.web.server.ResponseStatusException;

/** Shows parked messages and sends them again, each to the one queue whose listener failed. */
@RestController
@Profile("full")
@RequestMapping("/api/admin/parked")
class ParkedController {

    private static final int MOST_SHOWN = 100;

    private final MessagePropertiesConverter converter = new DefaultMessagePropertiesConverter();
    private final RabbitTemplate rabbit;
    private final Publisher publisher;

    ParkedController(RabbitTemplate rabbit, Publisher publisher) {
        this.rabbit = rabbit;
        this.publisher = publisher;
    }

    @GetMapping
    List<ParkedView> oldest() {
        List<ParkedView> views = new ArrayList<>();
        removeIf(MOST_SHOWN, message -> {
            views.add(ParkedView.of(message));
            return false;
        });
        return views;
    }

    @PostMapping("/resend")
    Resent resendAll() {
        return resend(message -> true);
    }

    @PostMapping("/{id}/resend")
    Resent resendOne(@PathVariable String id) {
        Resent resent = resend(message -> id.equals(header(message, Parking.ID)));
        if (resent.resent() == 0) {
            throw new ResponseStatusException(HttpStatus.NOT_FOUND, "There is no such parked message.");
        }
        return resent;
    }

    private Resent resend(Predicate<Message> wanted) {
        return new Resent(removeIf(Long.MAX_VALUE, message -> {
            if (!wanted.test(message)) {
                return false;
            }
            message.getMessageProperties().setDeliveryMode(MessageDeliveryMode.PERSISTENT);
            publisher.publish("", header(message, Parking.ORIGIN), message);
            return true;
        }));
    }

    /** Visits only the messages that are there now, as one that is sent again may be parked again meanwhile. */
    private synchronized int removeIf(long limit, Predicate<Message> done) {
        return Objects.requireNonNull(rabbit.execute(channel -> {
            int removed = 0;
            try {
                for (long left = Math.min(limit, channel.messageCount(Parking.QUEUE)); left > 0; left--) {
                    GetResponse got = channel.basicGet(Parking.QUEUE, false);
                    if (got == null) {
                        break;
                    }
                    if (done.test(new Message(
                            got.getBody(),
                            converter.toMessageProperties(got.getProps(), got.getEnvelope(), "UTF-8")))) {
                        channel.basicAck(got.getEnvelope().getDeliveryTag(), false);
                        removed++;
                    }
                }
            } finally {
                // Puts the others back in their places.
                channel.basicRecover();
            }
            return removed;
        }));
    }

    private static String header(Message message, String name) {
        return String.valueOf(message.getMessageProperties().getHeaders().get(name));
    }

    record ParkedView(String id, String queue, String reason, String body) {

        static ParkedView of(Message message) {
            return new ParkedView(
                    header(message, Parking.ID),
                    header(message, Parking.ORIGIN),
                    header(message, Parking.REASON),
                    new String(message.getBody(), StandardCharsets.UTF_8));
        }
    }

    record Resent(int resent) {}
}
