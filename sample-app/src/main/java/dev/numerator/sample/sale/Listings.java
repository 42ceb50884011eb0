package dev.numerator.sample.sale;

import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Consumer;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.context.annotation.Profile;
import org.springframework.http.HttpStatus;
import org.springframework.stereotype.Service;
import org.springframework.transaction.support.TransactionTemplate;
import org.springframework.web.server.ResponseStatusException;

/**
 * Takes each sale from listed to loaded to settled. Every node repeats every step, so a crash only delays one.
 *
 * <p>Stock is loaded only while the row says LISTED, and sold only once it says LOADED. So stock that was sold is never
 * loaded again, even if Redis loses the sale.
 */
@Service
@Profile("full")
class Listings {

    private static final Duration HORIZON = Duration.ofDays(366);
    private static final Logger log = LoggerFactory.getLogger(Listings.class);

    private final ItemRepository items;
    private final SaleRepository sales;
    private final SaleOrderRepository orders;
    private final Shelf shelf;
    private final TransactionTemplate transaction;

    Listings(
            ItemRepository items,
            SaleRepository sales,
            SaleOrderRepository orders,
            Shelf shelf,
            TransactionTemplate transaction) {
        this.items = items;
        this.sales = sales;
        this.orders = orders;
        this.shelf = shelf;
        this.transaction = transaction;
    }

    /** A repeat of a listing returns the same sale. */
    Sale list(Listing listing) {
        Instant now = Instant.now();
        if (!listing.startsAt().isBefore(listing.endsAt()) || listing.endsAt().isBefore(now)) {
            throw new ResponseStatusException(
                    HttpStatus.BAD_REQUEST, "endsAt: must be after startsAt, and in the future");
        }
        if (listing.startsAt().isBefore(now.minus(HORIZON)) || listing.endsAt().isAfter(now.plus(HORIZON))) {
            throw new ResponseStatusException(
                    HttpStatus.BAD_REQUEST, "startsAt, endsAt: must be within a year of today");
        }
        Sale sale = Objects.requireNonNull(transaction.execute(status -> setAside(listing)));
        advance(sale);
        return sale;
    }

    private Sale setAside(Listing listing) {
        Item.View item = items.findLockedById(listing.itemId())
                .orElseThrow(() -> new ResponseStatusException(HttpStatus.NOT_FOUND, "There is no such item."))
                .view();
        Terms terms = listing.terms(item.name());
        Optional<Sale> earlier = sales.findByItemIdAndStartsAt(item.id(), terms.startsAt());
        if (earlier.isPresent()) {
            return earlier.filter(sale -> sale.terms().equals(terms))
                    .orElseThrow(() -> new ResponseStatusException(
                            HttpStatus.CONFLICT, "A sale of this item with other terms starts at that time."));
        }
        if (items.take(item.id(), terms.stock()) == 0) {
            throw new ResponseStatusException(HttpStatus.CONFLICT, "The item has only " + item.stock() + " in stock.");
        }
        return sales.save(Sale.of(terms));
    }

    void advanceAll() {
        for (Sale sale : sales.findByStateIn(List.of(Sale.State.LISTED, Sale.State.LOADED))) {
            try {
                advance(sale);
            } catch (RuntimeException e) {
                log.warn("Could not advance sale {}, and will try again", sale.id(), e);
            }
        }
    }

    private void advance(Sale sale) {
        if (sale.state() == Sale.State.LISTED) {
            move(sale.id(), Sale.State.LISTED, Sale.State.LOADED, shelf::stage);
        }
        // What is unsold is known only when every accepted purchase has its order.
        shelf.advance(sale)
                .filter(accepted -> orders.countBySaleId(sale.id()) >= accepted)
                .ifPresent(accepted -> move(
                        sale.id(),
                        Sale.State.LOADED,
                        Sale.State.SETTLED,
                        over -> items.putBack(over.terms().itemId(), over.unsold())));
    }

    private void move(long id, Sale.State from, Sale.State to, Consumer<Sale> step) {
        transaction.executeWithoutResult(status -> {
            Sale sale = sales.getLockedById(id);
            if (sale.state() == from) {
                step.accept(sale);
                sale.moveTo(to);
            }
        });
    }
}
