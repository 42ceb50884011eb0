package dev.numerator.entity;

import static java.util.Objects.requireNonNull;

import java.util.EnumSet;
import java.util.Map;
import org.hibernate.engine.spi.SharedSessionContractImplementor;
import org.hibernate.generator.BeforeExecutionGenerator;
import org.hibernate.generator.EventType;
import org.hibernate.generator.EventTypeSets;
import org.jspecify.annotations.Nullable;

/** Fills an annotated {@code @Id}. Public only because Hibernate creates it. */
public final class SerialIdGenerator implements BeforeExecutionGenerator {

    private static final long serialVersionUID = 1L;

    private record Binding(Map<Class<?>, MappedEntity> entities, LargestId largestId) {}

    /** Bound after construction, because Hibernate 6 and 7 pass different contexts to a constructor. */
    private transient volatile @Nullable Binding binding;

    /** Kept here, because another persistence unit has another table for the same class. */
    private transient volatile boolean raised;

    void bind(Map<Class<?>, MappedEntity> entities, LargestId largestId) {
        this.binding = new Binding(entities, largestId);
    }

    @Override
    public Object generate(
            SharedSessionContractImplementor session, Object owner, @Nullable Object current, EventType eventType) {
        Binding bound = requireNonNull(binding, "Hibernate did not load Numerator's Integrator from META-INF/services");
        MappedEntity entity = requireNonNull(bound.entities.get(owner.getClass()));
        SerialField id = requireNonNull(entity.id());
        if (!raised && id.isUnsetIn(owner)) {
            // On the session's own connection: a second one might never come from a busy pool.
            id.raiseAbove(() -> session.doReturningWork(bound.largestId::read));
            raised = true;
        }
        // In a StatelessSession the id comes first, and the other fields must succeed or fail with it.
        entity.fillAll(owner, session);
        return requireNonNull(id.property().get(owner));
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
