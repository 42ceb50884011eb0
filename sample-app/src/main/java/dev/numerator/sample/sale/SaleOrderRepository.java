package dev.numerator.sample.sale;

import java.util.List;
import org.springframework.data.jpa.repository.JpaRepository;
import org.springframework.data.jpa.repository.Modifying;
import org.springframework.data.jpa.repository.Query;
import org.springframework.transaction.annotation.Transactional;

interface SaleOrderRepository extends JpaRepository<SaleOrder, String> {

    long countBySaleId(long saleId);

    List<SaleOrder> findTop50ByBuyerOrderByNumberDesc(String buyer);

    /** Payment and closing both come through here, and only the first changes a row. */
    @Transactional
    @Modifying
    @Query("update SaleOrder set status = :outcome where number = :number and status = PAYABLE")
    int conclude(String number, SaleOrder.Status outcome);

    @Transactional
    @Modifying
    @Query("update SaleOrder set address = :address where number = :number and status = PAYABLE")
    int address(String number, String address);
}
