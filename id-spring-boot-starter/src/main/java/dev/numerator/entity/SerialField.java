package dev.numerator.entity;

import dev.numerator.Sequence;
import dev.numerator.SequenceCatalog;
import dev.numerator.SequenceException;
import dev.numerator.SequenceGenerator;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.springframework.util.function.SingletonSupplier;

/**
 * An annotated property, checked against its sequence and bound to it. It knows no persistence framework: the caller
 * decides whether an entity is new.
 */
final class SerialField {

    private final AnnotatedProperty property;
    private final Supplier<Object> source;
    private final boolean primitive;
    private final IdFloor floor;
    private volatile boolean raised;

    /** Needs no database: the generator is first asked for when a value is drawn. */
    SerialField(AnnotatedProperty property, SequenceCatalog catalog, Supplier<SequenceGenerator> generator, IdFloor floor) {
        this.floor = floor;
        this.property = property;
        this.primitive = property.type() == long.class;
        String name = property.annotation().value();
        int length = property.annotation().length();
        boolean padded = length != GeneratedSerial.NO_LENGTH;
        SingletonSupplier<Sequence> sequence =
                SingletonSupplier.of(() -> generator.get().sequence(name));

        if (primitive || property.type() == Long.class) {
            if (padded) {
                throw property.refuse("a number cannot be padded to a length", "Remove length, or use a String");
            }
            check(() -> catalog.checkNumber(name), "Use a String, or a sequence that gives plain numbers");
            this.source = () -> floor.next(sequence.obtain());
        } else if (property.type() != String.class) {
            throw property.refuse("its type is " + property.type().getTypeName(), "Use String, Long or long");
        } else if (padded) {
            check(() -> catalog.checkPadded(name, length), "Correct the annotation's name or length");
            this.source = () -> generator.get().next(name, length);
        } else {
            check(() -> catalog.checkSerial(name), "Name a declared sequence, or give the annotation a length");
            if (!catalog.variables(name).isEmpty()) {
                throw property.refuse(
                        "its pattern has the variables " + catalog.variables(name),
                        "Remove the annotation and set the property from Sequence.with(...).next()");
            }
            this.source = () -> sequence.obtain().next();
        }
    }

    private void check(Runnable check, String remedy) {
        try {
            check.run();
        } catch (SequenceException e) {
            throw property.refuse("the sequence cannot fill it (" + e.getMessage() + ")", remedy);
        }
    }

    AnnotatedProperty property() {
        return property;
    }

    void raiseAbove(java.util.function.LongSupplier largestId) {
        if (!raised && property.type() != String.class) {
            floor.raiseTo(largestId.getAsLong());
            raised = true;
        }
    }

    boolean isUnsetIn(Object entity) {
        return isUnset(property.get(entity));
    }

    private boolean isUnset(@Nullable Object value) {
        return value == null || (value instanceof String text ? text.isEmpty() : primitive && (Long) value == 0);
    }

    /** The current value if it is set, or else a new one. A sequence's 0 is passed over where it would read as unset. */
    Object keepOrDraw(@Nullable Object current) {
        Object value = current;
        while (value == null || isUnset(value)) {
            value = source.get();
        }
        return value;
    }

    /** Fills the property if it is unset, and tells whether it was. */
    boolean fill(Object entity) {
        if (!isUnsetIn(entity)) {
            return false;
        }
        property.set(entity, keepOrDraw(null));
        return true;
    }
}
