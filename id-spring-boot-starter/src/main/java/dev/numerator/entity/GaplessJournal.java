package dev.numerator.entity;

import dev.numerator.SequenceException;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.springframework.transaction.support.TransactionSynchronization;
import org.springframework.transaction.support.TransactionSynchronizationManager;

/**
 * What one transaction did to objects with gapless numbers. A rollback hands those numbers to the next caller, so an
 * object that kept its number would be a duplicate when it is saved again.
 */
final class GaplessJournal implements TransactionSynchronization {

    private final List<Runnable> undo = new ArrayList<>();

    /** The journal's length at each savepoint. One that is missing is older than the journal. */
    private final IdentityHashMap<Object, Integer> savepoints = new IdentityHashMap<>();

    private @Nullable RuntimeException failure;

    private GaplessJournal() {}

    /** The journal of the transaction in which a gapless number has just been drawn. */
    static GaplessJournal current() {
        for (TransactionSynchronization other : TransactionSynchronizationManager.getSynchronizations()) {
            if (other instanceof GaplessJournal journal) {
                return journal;
            }
        }
        GaplessJournal journal = new GaplessJournal();
        TransactionSynchronizationManager.registerSynchronization(journal);
        return journal;
    }

    void onRollback(Runnable action) {
        undo.add(action);
    }

    /** A number was drawn for a row that will not be written. Only a rollback gives it back. */
    void forbidCommit(RuntimeException cause) {
        if (failure == null) {
            failure = cause;
            onRollback(() -> failure = null);
        }
    }

    /** First, so that the application's own callbacks see the objects without their numbers. */
    @Override
    public int getOrder() {
        return HIGHEST_PRECEDENCE;
    }

    @Override
    public void savepoint(Object savepoint) {
        savepoints.put(savepoint, undo.size());
    }

    @Override
    public void savepointRollback(Object savepoint) {
        undoTo(savepoints.getOrDefault(savepoint, 0));
    }

    @Override
    public void beforeCommit(boolean readOnly) {
        if (failure != null) {
            throw new SequenceException(
                    null,
                    "The transaction is rolled back, because a commit would leave a gap: an entity took a gapless"
                            + " number, and then could not be numbered in full.",
                    failure);
        }
    }

    /** An unknown outcome counts as a rollback: a fresh number is never a duplicate, but a kept one may be. */
    @Override
    public void afterCompletion(int status) {
        if (status != STATUS_COMMITTED) {
            undoTo(0);
        }
    }

    private void undoTo(int length) {
        while (undo.size() > length) {
            undo.remove(undo.size() - 1).run();
        }
    }
}
