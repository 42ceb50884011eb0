package dev.numerator.sample.invoice;

import java.util.Optional;
import org.springframework.data.repository.CrudRepository;

interface InvoiceRepository extends CrudRepository<Invoice, Long> {

    Optional<Invoice> findByNumber(String number);

    Optional<Invoice> findByOrderId(long orderId);
}
