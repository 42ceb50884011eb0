package dev.numerator.entity;

import dev.numerator.Sequence;
import java.util.Comparator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The numbered fields of one class.
 *
 * <p>A failed fill leaves no gap in a gapless series. All variables and dates are read before anything is drawn, and
 * gapless numbers are drawn last. If a failure still follows one, the transaction may no longer commit.
 */
final class SerialFields {

    private final List<SerialField> all;

    SerialFields(List<SerialField> fields) {
        this.all = fields.stream()
                .sorted(Comparator.comparing(SerialField::isGapless))
                .toList();
    }

    boolean isEmpty() {
        return all.isEmpty();
    }

    List<SerialField> all() {
        return all;
    }

    /** Whether the property of this name is annotated. */
    boolean has(String property) {
        return named(property) != null;
    }

    @Nullable
    SerialField named(String property) {
        for (SerialField field : all) {
            if (field.property().name().equals(property)) {
                return field;
            }
        }
        return null;
    }

    /** Fills every unset field. */
    void fill(Object entity) {
        fill(entity, null);
    }

    /**
     * Fills the unset fields but for {@code later}, which is only checked.
     *
     * @return the transaction's journal, if a gapless number was drawn
     */
    @Nullable
    GaplessJournal fill(Object entity, @Nullable SerialField later) {
        @Nullable Sequence[] views = new Sequence[all.size()];
        for (int i = 0; i < views.length; i++) {
            views[i] = all.get(i).isUnsetIn(entity) ? all.get(i).viewFor(entity) : null;
        }
        GaplessJournal journal = null;
        try {
            for (int i = 0; i < views.length; i++) {
                SerialField field = all.get(i);
                Sequence view = views[i];
                // Looked at again, because two paths may lead to one embeddable.
                if (view != null && field != later && field.isUnsetIn(entity)) {
                    Object value = field.draw(view);
                    if (field.isGapless()) {
                        journal = GaplessJournal.current();
                        field.takeOutOnRollback(
                                journal, entity, value, field.property().get(entity));
                    }
                    field.property().set(entity, value);
                }
            }
            return journal;
        } catch (RuntimeException e) {
            if (journal != null) {
                journal.forbidCommit(e);
            }
            throw e;
        }
    }
}
