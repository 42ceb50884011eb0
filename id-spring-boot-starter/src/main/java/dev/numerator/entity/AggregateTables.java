package dev.numerator.entity;

import java.util.List;
import java.util.Objects;
import java.util.Optional;
import org.springframework.beans.factory.BeanFactory;
import org.springframework.data.jdbc.core.convert.DataAccessStrategy;
import org.springframework.data.relational.core.dialect.Dialect;
import org.springframework.data.relational.core.mapping.RelationalPersistentEntity;
import org.springframework.data.relational.core.sql.IdentifierProcessing;
import org.springframework.jdbc.core.namedparam.NamedParameterJdbcOperations;

/** Reads Spring Data JDBC's tables through its own beans, and so on the connection of the caller's transaction. */
record AggregateTables(NamedParameterJdbcOperations jdbc, DataAccessStrategy access, Dialect dialect) {

    /** Empty if the application has several databases: a callback is not told which of them is being written. */
    static Optional<AggregateTables> of(BeanFactory beans) {
        List<NamedParameterJdbcOperations> jdbc = all(beans, NamedParameterJdbcOperations.class);
        List<DataAccessStrategy> access = all(beans, DataAccessStrategy.class);
        Dialect dialect = beans.getBeanProvider(Dialect.class).getIfUnique();
        return jdbc.size() == 1 && access.size() == 1 && dialect != null
                ? Optional.of(new AggregateTables(jdbc.get(0), access.get(0), dialect))
                : Optional.empty();
    }

    private static <T> List<T> all(BeanFactory beans, Class<T> type) {
        return beans.getBeanProvider(type).stream().toList();
    }

    long largestId(RelationalPersistentEntity<?> mapping) {
        IdentifierProcessing quoting = dialect.getIdentifierProcessing();
        String sql =
                "SELECT MAX(" + mapping.getRequiredIdProperty().getColumnName().toSql(quoting) + ") FROM "
                        + mapping.getQualifiedTableName().toSql(quoting);
        return Objects.requireNonNullElse(jdbc.getJdbcOperations().queryForObject(sql, Long.class), 0L);
    }

    boolean lacksRowFor(RelationalPersistentEntity<?> mapping, Object entity) {
        return !access.existsById(mapping.getIdentifierAccessor(entity).getRequiredIdentifier(), mapping.getType());
    }
}
