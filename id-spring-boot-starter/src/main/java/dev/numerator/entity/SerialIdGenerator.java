package dev.numerator.entity;

import java.util.EnumSet;
import java.util.Objects;
import org.hibernate.engine.spi.SharedSessionContractImplementor;
import org.hibernate.generator.BeforeExecutionGenerator;
import org.hibernate.generator.EventType;
import org.hibernate.generator.EventTypeSets;
import org.jspecify.annotations.Nullable;

/** Fills an annotated {@code @Id}. Public only because Hibernate creates it. */
public final class SerialIdGenerator implements BeforeExecutionGenerator {

    private static final long serialVersionUID = 1L;

    /** Bound after construction, because Hibernate 6 and 7 pass different contexts to a constructor. */
    private transient volatile @Nullable SerialField field;

    void bind(SerialField field) {
        this.field = field;
    }

    @Override
    public Object generate(
            SharedSessionContractImplementor session, Object owner, @Nullable Object current, EventType eventType) {
        return Objects.requireNonNull(field, "Hibernate did not load Numerator's Integrator from META-INF/services")
                .keepOrDraw(current);
    }

    @Override
    public EnumSet<EventType> getEventTypes() {
        return EventTypeSets.INSERT_ONLY;
    }

    @Override
    public boolean allowAssignedIdentifiers() {
        return true;
    }
}
