/** Accounts, their sessions, and who may call which route. */
@NullMarked
package dev.numerator.sample.account;

import org.jspecify.annotations.NullMarked;
