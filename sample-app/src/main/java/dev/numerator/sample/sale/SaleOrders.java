package dev.numerator.sample.sale;

import java.time.Duration;
import java.time.Instant;
import org.springframework.context.annotation.Profile;
import org.springframework.stereotype.Service;
import org.springframework.transaction.support.TransactionTemplate;

/** Creates and closes orders, and moves their stock. Both may be repeated at any time, on any node. */
@Service
@Profile("full")
public class SaleOrders {

    private final SaleOrderRepository orders;
    private final SaleRepository sales;
    private final ItemRepository items;
    private final Shelf shelf;
    private final TransactionTemplate transaction;
    private final Duration paymentWindow;

    SaleOrders(
            SaleOrderRepository orders,
            SaleRepository sales,
            ItemRepository items,
            Shelf shelf,
            TransactionTemplate transaction,
            SaleSettings settings) {
        this.orders = orders;
        this.sales = sales;
        this.items = items;
        this.shelf = shelf;
        this.transaction = transaction;
        this.paymentWindow = settings.paymentWindow();
    }

    void create(Purchase purchase) {
        transaction.executeWithoutResult(status -> {
            Sale sale = sales.getLockedById(purchase.saleId());
            if (orders.existsById(purchase.number())) {
                return;
            }
            // A purchase that outlasted its sale's keys finds that its units went back to the item.
            boolean late = sale.state() == Sale.State.SETTLED;
            if (sale.unsold() < purchase.quantity()
                    || (late && items.take(sale.terms().itemId(), purchase.quantity()) == 0)) {
                throw new IllegalStateException("No stock is left for order " + purchase.number());
            }
            sale.addSold(purchase.quantity());
            orders.save(SaleOrder.of(
                    purchase, sale.terms().priceCents(), Instant.now().plus(paymentWindow)));
        });
    }

    /** Closes the order and returns its stock, unless it is paid. Call it again if it throws. */
    public void closeIfUnpaid(String number) {
        Purchase purchase = stored(number).purchase();
        transaction.executeWithoutResult(status -> {
            Sale sale = sales.getLockedById(purchase.saleId());
            if (orders.conclude(number, SaleOrder.Status.CLOSED) == 1) {
                sale.addSold(-purchase.quantity());
                if (sale.state() == Sale.State.SETTLED) {
                    items.putBack(sale.terms().itemId(), purchase.quantity());
                }
            }
        });
        // Also if an earlier call closed it: that one may have died before it reached Redis.
        if (stored(number).view().status() == SaleOrder.Status.CLOSED) {
            shelf.giveBack(purchase);
        }
    }

    private SaleOrder stored(String number) {
        return orders.findById(number).orElseThrow(() -> new IllegalStateException("There is no order " + number));
    }
}
