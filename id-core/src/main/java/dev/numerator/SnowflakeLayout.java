package dev.numerator;

/** How a snowflake id's bits are divided among milliseconds, worker and sequence, from high to low. */
public enum SnowflakeLayout {
    /** 41, 10 and 12 bits from 2025: 1,024 nodes with 4,096 ids per millisecond each, until 2094. */
    DEFAULT,
    /** 41, 5 and 7 bits from 2025, so below 2^53: 32 nodes with 128 ids per millisecond each, until 2094. */
    JS_SAFE,
    /** The epoch and positions of Leaf and MyBatis-Plus, so that new ids sort after theirs. It lasts until 2080. */
    TWITTER
}
