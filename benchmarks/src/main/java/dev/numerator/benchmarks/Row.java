package dev.numerator.benchmarks;

import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * One comparison. Benchmarks are named {@code Class.method}, within this package.
 *
 * @param limit the physical limit, if there is one: coming close to it also meets the target
 * @param targets for each number of threads, how many times the peer's rate ours must reach
 * @param allocationFree whether ours must also allocate nothing
 */
record Row(
        String name,
        String ours,
        String peer,
        @Nullable Limit limit,
        Map<Integer, Double> targets,
        boolean allocationFree) {

    private static final Map<Integer, Double> TWICE = Map.of(1, 2.0, 2, 2.0);

    static final List<Row> ALL = List.of(
            new Row(
                    "`Sequence.nextLong()`",
                    "NumeratorBenchmark.nextLong",
                    "CosIdBenchmark.nextLong",
                    Limit.ATOMIC_LONG,
                    TWICE,
                    true),
            new Row(
                    "`nextLong(name)`",
                    "NumeratorBenchmark.nextLongByName",
                    "CosIdBenchmark.nextLongByName",
                    Limit.ATOMIC_LONG,
                    TWICE,
                    true),
            new Row("padded to 12 digits", "NumeratorBenchmark.padded", "CosIdBenchmark.padded", null, TWICE, false),
            new Row(
                    "padded by name, `next(name, 12)`",
                    "NumeratorBenchmark.paddedByName",
                    "CosIdBenchmark.paddedByName",
                    null,
                    TWICE,
                    false),
            new Row(
                    "prefix + date + padded",
                    "NumeratorBenchmark.dated",
                    "CosIdBenchmark.dated",
                    null,
                    Map.of(1, 4.0, 2, 2.5),
                    false),
            new Row(
                    "`with(tenant).next()`, 10,000 tenants",
                    "TenantBenchmark.numerator",
                    "TenantBenchmark.cosId",
                    null,
                    TWICE,
                    false),
            new Row(
                    "gapless, per transaction",
                    "GaplessBenchmark.numerator",
                    "GaplessBenchmark.selectForUpdate",
                    null,
                    Map.of(1, 1.0, 2, 1.0),
                    false),
            new Row(
                    "`saveAll` of 10,000, per entity",
                    "SaveAllBenchmark.annotated",
                    "SaveAllBenchmark.byHand",
                    null,
                    Map.of(1, 1 / 1.1),
                    false),
            new Row(
                    "snowflake, beside CosId",
                    "SnowflakeBenchmark.standard",
                    "SnowflakeBenchmark.cosIdStandard",
                    Limit.SNOWFLAKE_LAYOUT,
                    TWICE,
                    true),
            new Row(
                    "snowflake, beside MyBatis-Plus",
                    "SnowflakeBenchmark.standard",
                    "SnowflakeBenchmark.myBatisPlus",
                    Limit.SNOWFLAKE_LAYOUT,
                    TWICE,
                    true),
            new Row(
                    "snowflake with 20 sequence bits",
                    "SnowflakeBenchmark.roomy",
                    "SnowflakeBenchmark.cosIdRoomy",
                    null,
                    Map.of(2, 2.0),
                    true),
            new Row(
                    "snowflake order number",
                    "SnowflakeBenchmark.orderNumber",
                    "SnowflakeBenchmark.myBatisPlusTimeId",
                    Limit.SNOWFLAKE_LAYOUT,
                    Map.of(1, 3.0, 2, 3.0),
                    false));
}
