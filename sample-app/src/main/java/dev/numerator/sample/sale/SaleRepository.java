package dev.numerator.sample.sale;

import jakarta.persistence.LockModeType;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import org.springframework.data.jpa.repository.JpaRepository;
import org.springframework.data.jpa.repository.Lock;

interface SaleRepository extends JpaRepository<Sale, Long> {

    @Lock(LockModeType.PESSIMISTIC_WRITE)
    Sale getLockedById(long id);

    Optional<Sale> findByItemIdAndStartsAt(long itemId, Instant startsAt);

    List<Sale> findByStateIn(List<Sale.State> states);

    List<Sale> findTop50ByOrderByEndsAtDesc();
}
