package dev.numerator.sample.link;

import java.util.Optional;
import org.springframework.amqp.rabbit.annotation.RabbitListener;
import org.springframework.context.annotation.Profile;
import org.springframework.core.env.Environment;
import org.springframework.stereotype.Component;

/** The side that redirects read. A code tells its table. */
@Component
@Profile("full")
class LinksByCode implements AutoCloseable {

    static final String QUEUE = "links.by-code";

    private final Side side;

    LinksByCode(LinkSettings settings, Environment environment) {
        side = new Side(SidePools.open("by-code", settings.byCode(), environment), Link::code, "PRIMARY KEY (code)");
    }

    @RabbitListener(id = QUEUE, queues = QUEUE, concurrency = "2")
    void apply(Changes changes) {
        side.apply(changes.links());
    }

    Optional<Link> find(String code) {
        return Link.isCode(code) ? side.select(code, "code = ?", code).stream().findFirst() : Optional.empty();
    }

    @Override
    public void close() {
        side.close();
    }
}
