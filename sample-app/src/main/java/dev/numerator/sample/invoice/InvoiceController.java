package dev.numerator.sample.invoice;

import dev.numerator.sample.order.Orders;
import jakarta.validation.Valid;
import jakarta.validation.constraints.NotNull;
import jakarta.validation.constraints.Pattern;
import java.net.URI;
import org.springframework.dao.DataIntegrityViolationException;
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
@RequestMapping("/api/invoices")
class InvoiceController {

    private final InvoiceRepository invoices;
    private final Orders orders;

    InvoiceController(InvoiceRepository invoices, Orders orders) {
        this.invoices = invoices;
        this.orders = orders;
    }

    @PostMapping
    ResponseEntity<InvoiceView> issue(@Valid @RequestBody NewInvoice request) {
        long orderId = request.orderId();
        if (!orders.exists(orderId)) {
            throw new ResponseStatusException(HttpStatus.NOT_FOUND, "There is no order " + orderId + ".");
        }
        try {
            Invoice invoice = invoices.save(Invoice.of(request.shop(), orderId));
            return ResponseEntity.created(URI.create("/api/invoices/" + invoice.getNumber()))
                    .body(InvoiceView.of(invoice));
        } catch (DataIntegrityViolationException e) {
            // The unique column decides between two requests, and the rollback has given the loser's number back.
            Invoice first = invoices.findByOrderId(orderId).orElseThrow(() -> e);
            throw new ResponseStatusException(
                    HttpStatus.CONFLICT, "Order " + orderId + " already has the invoice " + first.getNumber() + ".", e);
        }
    }

    @GetMapping("/{number}")
    InvoiceView find(@PathVariable String number) {
        return invoices.findByNumber(number)
                .map(InvoiceView::of)
                .orElseThrow(() -> new ResponseStatusException(HttpStatus.NOT_FOUND, "There is no such invoice."));
    }

    record NewInvoice(
            @NotNull Long orderId,

            @NotNull @Pattern(regexp = "[a-z0-9-]{1,40}", message = "must be 1 to 40 small letters, digits or dashes")
            String shop) {}

    record InvoiceView(String number, String shop, long orderId) {

        static InvoiceView of(Invoice invoice) {
            return new InvoiceView(invoice.getNumber(), invoice.getShop(), invoice.getOrderId());
        }
    }
}
