/** Vouchers, with codes that are hard to guess and easy to type. */
@NullMarked
package dev.numerator.sample.voucher;

import org.jspecify.annotations.NullMarked;
