package dev.numerator.sample.voucher;

import org.springframework.data.repository.CrudRepository;

interface VoucherRepository extends CrudRepository<Voucher, String> {}
