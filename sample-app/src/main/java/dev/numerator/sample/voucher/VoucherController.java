package dev.numerator.sample.voucher;

import dev.numerator.InvalidSerialException;
import dev.numerator.Sequence;
import dev.numerator.SequenceGenerator;
import jakarta.validation.Valid;
import jakarta.validation.constraints.Max;
import jakarta.validation.constraints.NotNull;
import jakarta.validation.constraints.Positive;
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
@RequestMapping("/api/vouchers")
class VoucherController {

    private final VoucherRepository vouchers;
    private final Sequence codes;

    VoucherController(VoucherRepository vouchers, SequenceGenerator generator) {
        this.vouchers = vouchers;
        this.codes = generator.sequence(Voucher.SEQUENCE);
    }

    @PostMapping
    ResponseEntity<VoucherView> issue(@Valid @RequestBody NewVoucher request) {
        Voucher voucher = vouchers.save(Voucher.of(request.cents()));
        return ResponseEntity.created(URI.create("/api/vouchers/" + voucher.getCode()))
                .body(VoucherView.of(voucher));
    }

    /** A well-formed code need not have been issued, so the table has the last word. */
    @GetMapping("/{typed}")
    VoucherView find(@PathVariable String typed) {
        return vouchers.findById(printed(typed))
                .map(VoucherView::of)
                .orElseThrow(() -> new ResponseStatusException(HttpStatus.NOT_FOUND, "There is no such voucher."));
    }

    /** People group a code with spaces or dashes. Parsing takes care of lower case, O for 0 and I or L for 1. */
    private String printed(String typed) {
        try {
            return codes.parse(typed.replaceAll("[\\h-]", "")).text();
        } catch (InvalidSerialException e) {
            throw new ResponseStatusException(
                    HttpStatus.BAD_REQUEST, "This is not a voucher code. Check it for a typing mistake.", e);
        }
    }

    record NewVoucher(@NotNull @Positive @Max(1_000_000) Integer cents) {}

    record VoucherView(String code, int cents) {

        static VoucherView of(Voucher voucher) {
            return new VoucherView(voucher.getCode(), voucher.getCents());
        }
    }
}
