package dev.numerator.sample.sale;

import org.jspecify.annotations.Nullable;

/** The answer to a purchase. A buyer who has bought before gets the earlier order's number beside the refusal. */
record Outcome(@Nullable Refusal refusal, @Nullable String number) {}
