package dev.numerator.entity;

import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.List;
import java.util.stream.Stream;
import org.hibernate.engine.spi.SessionFactoryImplementor;
import org.hibernate.mapping.PersistentClass;
import org.hibernate.mapping.Table;

/** Reads the largest id of an entity hierarchy. Plain SQL causes no flush, and sees rows that filters would hide. */
final class LargestId {

    private final List<String> queries;

    LargestId(PersistentClass root, SessionFactoryImplementor factory) {
        String column = root.getIdentifier()
                .getColumns()
                .get(0)
                .getQuotedName(factory.getJdbcServices().getDialect());
        this.queries = Stream.concat(Stream.of(root), root.getSubclasses().stream())
                .map(PersistentClass::getIdentityTable)
                .filter(Table::isPhysicalTable)
                .map(table -> "select max(" + column + ") from "
                        + factory.getSqlStringGenerationContext().format(table.getQualifiedTableName()))
                .distinct()
                .toList();
    }

    /** 0 if there are no rows. */
    long read(Connection connection) throws SQLException {
        long largest = 0;
        for (String query : queries) {
            try (PreparedStatement statement = connection.prepareStatement(query);
                    ResultSet result = statement.executeQuery()) {
                result.next();
                largest = Math.max(largest, result.getLong(1));
            }
        }
        return largest;
    }
}
