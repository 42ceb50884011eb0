package dev.numerator.sample.link;

import java.util.List;
import org.springframework.amqp.rabbit.annotation.RabbitListener;
import org.springframework.context.annotation.Profile;
import org.springframework.core.env.Environment;
import org.springframework.stereotype.Component;

/** The side that owners' lists read. All links of an account are in one table. */
@Component
@Profile("full")
class LinksByOwner implements AutoCloseable {

    static final String QUEUE = "links.by-owner";
    static final int PAGE_SIZE = 100;

    private final Side side;

    LinksByOwner(LinkSettings settings, Environment environment) {
        side = new Side(
                SidePools.open("by-owner", settings.byOwner(), environment),
                Link::account,
                "PRIMARY KEY (code), KEY listing_%d (account, group_id, deleted, created_at)");
    }

    @RabbitListener(id = QUEUE, queues = QUEUE, concurrency = "2")
    void apply(Changes changes) {
        side.apply(changes.links());
    }

    /** Newest first. Pages count from 0. */
    List<Link> list(String account, long groupId, int page) {
        return side.select(
                account,
                "account = ? AND group_id = ? AND deleted = FALSE ORDER BY created_at DESC, code DESC LIMIT ? OFFSET ?",
                account,
                groupId,
                PAGE_SIZE,
                (long) page * PAGE_SIZE);
    }

    @Override
    public void close() {
        side.close();
    }
}
