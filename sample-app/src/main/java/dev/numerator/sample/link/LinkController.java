package dev.numerator.sample.link;

import java.security.Principal;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.springframework.context.annotation.Profile;
import org.springframework.http.HttpStatus;
import org.springframework.web.bind.annotation.DeleteMapping;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.PutMapping;
import org.springframework.web.bind.annotation.RequestBody;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.bind.annotation.ResponseStatus;
import org.springframework.web.bind.annotation.RestController;
import org.springframework.web.servlet.support.ServletUriComponentsBuilder;

/** An owner's links, groups and quota. */
@RestController
@Profile("full")
@RequestMapping("/api/links")
class LinkController {

    private final Links links;
    private final LinksByOwner byOwner;
    private final Groups groups;
    private final Quotas quotas;
    private final LinkSettings settings;

    LinkController(Links links, LinksByOwner byOwner, Groups groups, Quotas quotas, LinkSettings settings) {
        this.links = links;
        this.byOwner = byOwner;
        this.groups = groups;
        this.quotas = quotas;
        this.settings = settings;
    }

    @PostMapping
    @ResponseStatus(HttpStatus.CREATED)
    LinkView create(Principal caller, @RequestBody LinkRequest request) {
        return LinkView.of(links.create(caller.getName(), request));
    }

    @GetMapping
    List<LinkView> list(
            Principal caller,
            @RequestParam(defaultValue = "0") long groupId,
            @RequestParam(defaultValue = "0") int page) {
        Input.require(page >= 0, "page: must not be negative");
        groups.requireOwn(caller.getName(), groupId);
        return byOwner.list(caller.getName(), groupId, page).stream()
                .map(LinkView::of)
                .toList();
    }

    @PutMapping("/{code}")
    LinkView edit(Principal caller, @PathVariable String code, @RequestBody LinkRequest request) {
        return LinkView.of(links.edit(caller.getName(), code, request));
    }

    @DeleteMapping("/{code}")
    @ResponseStatus(HttpStatus.NO_CONTENT)
    void delete(Principal caller, @PathVariable String code) {
        links.delete(caller.getName(), code);
    }

    @GetMapping("/groups")
    List<Groups.Group> groups(Principal caller) {
        return groups.of(caller.getName());
    }

    @PostMapping("/groups")
    @ResponseStatus(HttpStatus.CREATED)
    Groups.Group createGroup(Principal caller, @RequestBody NewGroup group) {
        return groups.create(caller.getName(), group.name());
    }

    @GetMapping("/quota")
    Quotas.Quota quota(Principal caller) {
        return quotas.of(caller.getName());
    }

    @GetMapping("/domains")
    List<String> domains() {
        return settings.domains();
    }

    record NewGroup(@Nullable String name) {}

    record LinkView(
            String code,
            String shortUrl,
            String url,
            String title,
            long groupId,
            @Nullable Instant expiresAt,
            long version) {

        static LinkView of(Link link) {
            String shortUrl = ServletUriComponentsBuilder.fromCurrentContextPath()
                    .host(link.domain())
                    .pathSegment("s", link.code())
                    .toUriString();
            Link.Content content = link.content();
            return new LinkView(
                    link.code(),
                    shortUrl,
                    content.url(),
                    content.title(),
                    content.groupId(),
                    content.expiresAt(),
                    link.version());
        }
    }
}
