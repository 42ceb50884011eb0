package dev.numerator.jdbc;

import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.function.Supplier;
import javax.sql.DataSource;
import org.springframework.aop.framework.ProxyFactory;
import org.springframework.jdbc.datasource.DataSourceTransactionManager;
import org.springframework.jdbc.datasource.SingleConnectionDataSource;
import org.springframework.transaction.TransactionDefinition;
import org.springframework.transaction.TransactionException;
import org.springframework.transaction.annotation.AnnotationTransactionAttributeSource;
import org.springframework.transaction.interceptor.TransactionInterceptor;
import org.springframework.transaction.support.DefaultTransactionDefinition;
import org.springframework.transaction.support.DefaultTransactionStatus;

/**
 * Begins and ends an {@link OwnTransaction}, on connections that others use too or on one private connection of
 * Numerator's. A private connection is at READ COMMITTED already, or {@link Statements} sets that in each transaction.
 */
final class OwnTransactionManager extends DataSourceTransactionManager {
    private static final long serialVersionUID = 1L;

    private final String setUp;
    private final boolean privateConnection;

    /** The {@code setUp} is the dialect's SQL that sets the isolation level of one transaction, or "". */
    OwnTransactionManager(DataSource connections, String setUp, boolean privateConnection) {
        super(connections);
        this.setUp = setUp;
        this.privateConnection = privateConnection;
        setRollbackOnCommitFailure(privateConnection);
    }

    OwnTransaction proxy() {
        TransactionInterceptor interceptor = new TransactionInterceptor();
        interceptor.setTransactionManager(this);
        interceptor.setTransactionAttributeSource(new AnnotationTransactionAttributeSource());
        ProxyFactory proxy = new ProxyFactory(OwnTransaction.class, interceptor);
        proxy.setTarget((OwnTransaction) Supplier::get);
        return (OwnTransaction) proxy.getProxy(OwnTransaction.class.getClassLoader());
    }

    /** Spring asks the server for the session's isolation level, and changes it. That is done only where it is needed. */
    @Override
    protected void doBegin(Object transaction, TransactionDefinition definition) {
        DefaultTransactionDefinition needed = new DefaultTransactionDefinition(definition);
        if (privateConnection || !setUp.isEmpty()) {
            needed.setIsolationLevel(TransactionDefinition.ISOLATION_DEFAULT);
        }
        super.doBegin(transaction, needed);
    }

    @Override
    protected void prepareTransactionalConnection(Connection connection, TransactionDefinition definition)
            throws SQLException {
        if (!setUp.isEmpty()) {
            try (Statement statement = connection.createStatement()) {
                statement.execute(setUp);
            }
        }
    }

    /** Closing the connection rolls back as surely. Spring would report the rollback's failure in place of the first. */
    @Override
    protected void doRollback(DefaultTransactionStatus status) {
        try {
            super.doRollback(status);
        } catch (TransactionException e) {
            if (!privateConnection) {
                throw e;
            }
            ((SingleConnectionDataSource) obtainDataSource()).destroy();
        }
    }
}
