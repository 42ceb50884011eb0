package dev.numerator.entity;

import com.baomidou.mybatisplus.core.metadata.TableInfo;
import com.baomidou.mybatisplus.core.metadata.TableInfoHelper;
import com.baomidou.mybatisplus.extension.plugins.MybatisPlusInterceptor;
import com.baomidou.mybatisplus.extension.plugins.inner.DynamicTableNameInnerInterceptor;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import org.apache.ibatis.executor.Executor;
import org.apache.ibatis.executor.ExecutorException;
import org.apache.ibatis.mapping.MappedStatement;

/** Reads the largest id of a MyBatis-Plus table, on the session's own connection. */
final class MyBatisPlusTables {

    private MyBatisPlusTables() {}

    static void raiseAboveLargestId(
            EntityNumbering numbering, Class<?> type, MappedStatement statement, Executor executor) {
        TableInfo table = TableInfoHelper.getTableInfo(type);
        if (table != null && table.havePK() && !renamesTables(statement)) {
            numbering.raiseAbove(type, table.getKeyProperty(), () -> largestId(table, executor));
        }
    }

    /** The declared table need not exist then. */
    private static boolean renamesTables(MappedStatement statement) {
        return statement.getConfiguration().getInterceptors().stream()
                .anyMatch(plugin -> plugin instanceof MybatisPlusInterceptor plus
                        && plus.getInterceptors().stream()
                                .anyMatch(DynamicTableNameInnerInterceptor.class::isInstance));
    }

    /** Plain JDBC, so that no plug-in hides other tenants' rows or deleted ones. */
    private static long largestId(TableInfo table, Executor executor) {
        String sql = "SELECT MAX(" + table.getKeyColumn() + ") FROM " + table.getTableName();
        try (Statement query = executor.getTransaction().getConnection().createStatement();
                ResultSet result = query.executeQuery(sql)) {
            return result.next() ? result.getLong(1) : 0;
        } catch (SQLException e) {
            throw new ExecutorException("Numerator could not read the largest id with: " + sql, e);
        }
    }
}
