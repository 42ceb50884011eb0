package dev.numerator.sample.order;

import jakarta.validation.Valid;
import jakarta.validation.constraints.NotBlank;
import jakarta.validation.constraints.Size;
import java.net.URI;
import org.springframework.http.HttpStatus;
import org.springframework.http.ResponseEntity;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestBody;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.RestController;
import org.springframework.web.server.ResponseStatusException;

@RestController
@RequestMapping("/api/orders")
class OrderController {

    private final OrderRepository orders;

    OrderController(OrderRepository orders) {
        this.orders = orders;
    }

    @PostMapping
    ResponseEntity<OrderView> place(@Valid @RequestBody NewOrder request) {
        Order order = orders.save(Order.of(request.item()));
        return ResponseEntity.created(URI.create("/api/orders/" + order.getId()))
                .body(OrderView.of(order));
    }

    @GetMapping("/{id}")
    OrderView find(@PathVariable long id) {
        return orders.findById(id)
                .map(OrderView::of)
                .orElseThrow(() -> new ResponseStatusException(HttpStatus.NOT_FOUND, "There is no order " + id + "."));
    }

    record NewOrder(
            @NotBlank @Size(max = Order.LONGEST_ITEM) String item) {}

    record OrderView(long id, String number, String item) {

        static OrderView of(Order order) {
            return new OrderView(order.getId(), order.getNumber(), order.getItem());
        }
    }
}
