package dev.numerator.sample.sale;

import jakarta.validation.Valid;
import jakarta.validation.constraints.NotBlank;
import jakarta.validation.constraints.NotNull;
import jakarta.validation.constraints.Size;
import java.security.Principal;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import org.springframework.context.annotation.Profile;
import org.springframework.http.HttpStatus;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.PutMapping;
import org.springframework.web.bind.annotation.RequestBody;
import org.springframework.web.bind.annotation.ResponseStatus;
import org.springframework.web.bind.annotation.RestController;
import org.springframework.web.server.ResponseStatusException;

/** A buyer's side of a sale. Someone else's order is answered like one that does not exist. */
@RestController
@Profile("full")
class PurchaseController {

    private final Checkout checkout;
    private final SaleOrderRepository orders;
    private final Shelf shelf;

    PurchaseController(Checkout checkout, SaleOrderRepository orders, Shelf shelf) {
        this.checkout = checkout;
        this.orders = orders;
        this.shelf = shelf;
    }

    @PostMapping("/api/sales/{saleId}/purchases")
    @ResponseStatus(HttpStatus.ACCEPTED)
    SaleOrder.View buy(@PathVariable long saleId, @Valid @RequestBody Wish wish, Principal buyer) {
        String code = Objects.requireNonNullElse(wish.code(), "");
        String number = checkout.buy(saleId, buyer.getName(), code, wish.quantity());
        return SaleOrder.View.preparing(number, saleId, wish.quantity());
    }

    @GetMapping("/api/purchases")
    List<SaleOrder.View> latest(Principal buyer) {
        return orders.findTop50ByBuyerOrderByNumberDesc(buyer.getName()).stream()
                .map(SaleOrder::view)
                .toList();
    }

    @GetMapping("/api/purchases/{number}")
    SaleOrder.View one(@PathVariable String number, Principal buyer) {
        return orders.findById(number)
                .filter(order -> order.purchase().buyer().equals(buyer.getName()))
                .map(SaleOrder::view)
                .or(() -> shelf.purchase(number)
                        .filter(purchase -> purchase.buyer().equals(buyer.getName()))
                        .map(purchase -> SaleOrder.View.preparing(number, purchase.saleId(), purchase.quantity())))
                .orElseThrow(() -> new ResponseStatusException(HttpStatus.NOT_FOUND, "You have no such order."));
    }

    @PutMapping("/api/purchases/{number}/address")
    SaleOrder.View address(@PathVariable String number, @Valid @RequestBody Delivery delivery, Principal buyer) {
        if (orders.address(one(number, buyer).number(), delivery.address()) == 0) {
            throw notPayable(one(number, buyer));
        }
        return one(number, buyer);
    }

    /** Paying again changes nothing, and succeeds. */
    @PostMapping("/api/purchases/{number}/payment")
    SaleOrder.View pay(@PathVariable String number, Principal buyer) {
        SaleOrder.View order = one(number, buyer);
        if (order.status() == SaleOrder.Status.PAYABLE) {
            if (order.address() == null) {
                throw new ResponseStatusException(HttpStatus.CONFLICT, "Give an address first.");
            }
            orders.conclude(order.number(), SaleOrder.Status.PAID);
            order = one(number, buyer);
        }
        if (order.status() != SaleOrder.Status.PAID) {
            throw notPayable(order);
        }
        return order;
    }

    private static ResponseStatusException notPayable(SaleOrder.View order) {
        return new ResponseStatusException(
                HttpStatus.CONFLICT, "The order is " + order.status().name().toLowerCase(Locale.ROOT) + ".");
    }

    record Wish(
            @Size(max = 64) @Nullable String code, @NotNull Integer quantity) {}

    record Delivery(
            @NotBlank @Size(max = SaleOrder.LONGEST_ADDRESS) String address) {}
}
