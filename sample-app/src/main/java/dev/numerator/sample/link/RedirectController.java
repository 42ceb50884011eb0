package dev.numerator.sample.link;

import java.net.URI;
import java.time.Clock;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.context.annotation.Profile;
import org.springframework.http.CacheControl;
import org.springframework.http.HttpStatus;
import org.springframework.http.ResponseEntity;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.RestController;
import org.springframework.web.server.ResponseStatusException;

@RestController
@Profile("full")
class RedirectController {

    private final LinksByCode links;
    private final Clock clock;

    RedirectController(LinksByCode links, ObjectProvider<Clock> clock) {
        this.links = links;
        this.clock = clock.getIfUnique(Clock::systemUTC);
    }

    /** Temporary and uncached, so that edits, expiry and deletion reach those who have followed the link before. */
    @GetMapping("/s/{code}")
    ResponseEntity<Void> follow(@PathVariable String code) {
        Link link = links.find(code)
                .orElseThrow(() -> new ResponseStatusException(HttpStatus.NOT_FOUND, "There is no such link."));
        if (!link.redirectsAt(clock.instant())) {
            throw new ResponseStatusException(HttpStatus.GONE, "This link has expired or was deleted.");
        }
        return ResponseEntity.status(HttpStatus.FOUND)
                .location(URI.create(link.content().url()))
                .cacheControl(CacheControl.noStore())
                .build();
    }
}
