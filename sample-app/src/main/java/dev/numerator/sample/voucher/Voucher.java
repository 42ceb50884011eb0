package dev.numerator.sample.voucher;

import dev.numerator.entity.GeneratedSerial;
import jakarta.persistence.Entity;
import jakarta.persistence.Id;
import jakarta.persistence.Table;

@Entity
@Table(name = "vouchers")
class Voucher {

    static final String SEQUENCE = "voucher";

    @Id
    @GeneratedSerial(SEQUENCE)
    private String code;

    private int cents;

    protected Voucher() {}

    static Voucher of(int cents) {
        Voucher voucher = new Voucher();
        voucher.cents = cents;
        return voucher;
    }

    String getCode() {
        return code;
    }

    int getCents() {
        return cents;
    }
}
