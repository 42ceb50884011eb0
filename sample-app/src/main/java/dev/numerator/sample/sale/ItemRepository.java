package dev.numerator.sample.sale;

import jakarta.persistence.LockModeType;
import java.util.List;
import java.util.Optional;
import org.springframework.data.jpa.repository.JpaRepository;
import org.springframework.data.jpa.repository.Lock;
import org.springframework.data.jpa.repository.Modifying;
import org.springframework.data.jpa.repository.Query;

interface ItemRepository extends JpaRepository<Item, Long> {

    @Lock(LockModeType.PESSIMISTIC_WRITE)
    Optional<Item> findLockedById(long id);

    List<Item> findTop100ByOrderByIdDesc();

    /** Returns 0, and takes nothing, if there are too few. */
    @Modifying
    @Query("update Item set stock = stock - :units where id = :id and stock >= :units")
    int take(long id, int units);

    @Modifying
    @Query("update Item set stock = stock + :units where id = :id")
    void putBack(long id, int units);
}
