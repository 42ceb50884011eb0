package dev.numerator.sample.link;

import dev.numerator.Sequence;
import dev.numerator.SequenceGenerator;
import java.time.Clock;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.context.annotation.Profile;
import org.springframework.dao.DuplicateKeyException;
import org.springframework.http.HttpStatus;
import org.springframework.stereotype.Service;
import org.springframework.transaction.PlatformTransactionManager;
import org.springframework.transaction.support.TransactionTemplate;
import org.springframework.web.server.ResponseStatusException;

/**
 * Creates, edits and deletes links. A code is a permutation of a counter, so it needs no lock and no look-up. The quota,
 * the ledger and the outbox change in one transaction: the quota is taken exactly when both sides will get the link.
 */
@Service
@Profile("full")
public class Links {

    private final Sequence codes;
    private final TransactionTemplate transaction;
    private final Groups groups;
    private final Quotas quotas;
    private final Ledger ledger;
    private final Outbox outbox;
    private final List<String> domains;
    private final Clock clock;

    Links(
            SequenceGenerator generator,
            PlatformTransactionManager transactions,
            Groups groups,
            Quotas quotas,
            Ledger ledger,
            Outbox outbox,
            LinkSettings settings,
            ObjectProvider<Clock> clock) {
        this.codes = generator.sequence("link");
        this.transaction = new TransactionTemplate(transactions);
        this.groups = groups;
        this.quotas = quotas;
        this.ledger = ledger;
        this.outbox = outbox;
        this.domains = settings.domains();
        this.clock = clock.getIfUnique(Clock::systemUTC);
    }

    /** Creates a link and returns its code. */
    public String shorten(String account, LinkRequest request) {
        return create(account, request).code();
    }

    Link create(String account, LinkRequest request) {
        String domain = Input.domain(request.domain(), domains);
        String key = Input.key(request.idempotencyKey());
        Link.Content content = checked(account, request);
        Link link = new Link(
                codes.next(), account, domain, clock.instant().truncatedTo(ChronoUnit.MILLIS), 1, false, content);
        try {
            if (store(link, key)) {
                return link;
            }
            // This may be the account's first link.
            quotas.open(account);
            if (store(link, key)) {
                return link;
            }
        } catch (DuplicateKeyException e) {
            return ledger.firstAnswer(link, key).orElseThrow(() -> e);
        }
        return ledger.firstAnswer(link, key)
                .orElseThrow(() -> new ResponseStatusException(HttpStatus.CONFLICT, "Your quota of links is used up."));
    }

    Link edit(String account, String code, LinkRequest request) {
        return revise(account, code, false, checked(account, request));
    }

    Link delete(String account, String code) {
        return revise(account, code, true, Link.Content.ERASED);
    }

    private Link.Content checked(String account, LinkRequest request) {
        Link.Content content = Input.content(request, clock.instant());
        groups.requireOwn(account, content.groupId());
        return content;
    }

    private boolean store(Link link, @Nullable String key) {
        return Boolean.TRUE.equals(transaction.execute(status -> {
            if (!quotas.take(link.account())) {
                return false;
            }
            ledger.add(link, key);
            outbox.add(link);
            return true;
        }));
    }

    private Link revise(String account, String code, boolean deleted, Link.Content content) {
        return Objects.requireNonNull(transaction.execute(status -> {
            Link link = ledger.revise(account, code, deleted, content)
                    .orElseThrow(() -> new ResponseStatusException(HttpStatus.NOT_FOUND, "You have no such link."));
            outbox.add(link);
            return link;
        }));
    }
}
