package dev.numerator.entity;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.WeakHashMap;
import org.hibernate.engine.spi.PersistenceContext;
import org.hibernate.engine.spi.SharedSessionContractImplementor;
import org.hibernate.event.service.spi.EventListenerRegistry;
import org.hibernate.event.spi.EventType;
import org.hibernate.event.spi.MergeContext;
import org.hibernate.event.spi.MergeEvent;
import org.hibernate.event.spi.MergeEventListener;
import org.hibernate.event.spi.PersistContext;
import org.hibernate.event.spi.PersistEvent;
import org.hibernate.event.spi.PersistEventListener;
import org.hibernate.event.spi.PreInsertEvent;
import org.hibernate.event.spi.PreInsertEventListener;
import org.hibernate.persister.entity.EntityPersister;
import org.jspecify.annotations.Nullable;

/**
 * Fills annotated properties other than the id, ahead of Hibernate's own listeners. Persist and merge events also fire
 * for rows that exist, so each first makes sure that an INSERT will follow.
 */
final class SerialListener implements PersistEventListener, MergeEventListener, PreInsertEventListener {

    private final Map<Class<?>, List<SerialField>> byClass;

    /** What to undo on the argument of a merge in progress. Weak, because a merge that fails never comes back. */
    private final Map<MergeEvent, List<Runnable>> undo = Collections.synchronizedMap(new WeakHashMap<>());

    SerialListener(Map<Class<?>, List<SerialField>> byClass) {
        this.byClass = byClass;
    }

    void register(EventListenerRegistry registry) {
        registry.getEventListenerGroup(EventType.PERSIST).prependListener(this);
        registry.getEventListenerGroup(EventType.PERSIST_ONFLUSH).prependListener(this);
        registry.getEventListenerGroup(EventType.PRE_INSERT).prependListener(this);
        registry.getEventListenerGroup(EventType.MERGE).prependListener(this);
        registry.getEventListenerGroup(EventType.MERGE).appendListener(new AfterMerge());
    }

    @Override
    public void onPersist(PersistEvent event) {
        Object entity = event.getObject();
        SharedSessionContractImplementor session = event.getSession();
        if (!lacksSerial(entity) || session.getPersistenceContextInternal().isEntryFor(entity)) {
            return;
        }
        // Like Hibernate, persist takes an entity to be new unless it is known not to be.
        if (!Boolean.FALSE.equals(isNew(entity, session.getEntityPersister(event.getEntityName(), entity), session))) {
            for (SerialField field : fields(entity)) {
                field.fill(entity);
            }
        }
    }

    @Override
    public void onPersist(PersistEvent event, PersistContext context) {
        onPersist(event);
    }

    /**
     * Hibernate copies the argument and calls {@code @PrePersist} on the copy with no event between, so the argument is
     * filled. If it has no id, merging it again would make a second row with the same serial: that fill is undone.
     */
    @Override
    public void onMerge(MergeEvent event) {
        Object entity = event.getOriginal();
        SharedSessionContractImplementor session = event.getSession();
        if (!lacksSerial(entity) || session.getPersistenceContextInternal().isEntryFor(entity)) {
            return;
        }
        EntityPersister persister = session.getEntityPersister(event.getEntityName(), entity);
        if (!mergeInserts(entity, persister, session)) {
            return;
        }
        List<Runnable> resets = new ArrayList<>();
        for (SerialField field : fields(entity)) {
            Object before = field.property().get(entity);
            if (field.fill(entity)) {
                resets.add(() -> field.property().set(entity, before));
            }
        }
        undo.put(event, resets);
    }

    @Override
    public void onMerge(MergeEvent event, MergeContext context) {
        if (!context.containsKey(event.getOriginal()) || !context.isOperatedOn(event.getOriginal())) {
            onMerge(event);
        }
    }

    /** The only event that a {@code StatelessSession} fires. The values to insert have been read by then. */
    @Override
    public boolean onPreInsert(PreInsertEvent event) {
        Object entity = event.getEntity();
        for (SerialField field : fields(entity)) {
            if (field.fill(entity)) {
                int index = Arrays.asList(event.getPersister().getPropertyNames())
                        .indexOf(field.property().name());
                event.getState()[index] = field.property().get(entity);
            }
        }
        return false;
    }

    /** Empty for a proxy, which stands for a row that exists. */
    private List<SerialField> fields(Object entity) {
        return byClass.getOrDefault(entity.getClass(), List.of());
    }

    private boolean lacksSerial(Object entity) {
        for (SerialField field : fields(entity)) {
            if (field.isUnsetIn(entity)) {
                return true;
            }
        }
        return false;
    }

    private static boolean mergeInserts(
            Object entity, EntityPersister persister, SharedSessionContractImplementor session) {
        Object id = persister.getIdentifier(entity, session);
        PersistenceContext context = session.getPersistenceContextInternal();
        if (id != null && context.getEntity(session.generateEntityKey(id, persister)) != null) {
            return false;
        }
        Boolean isNew = isNew(entity, persister, session);
        return isNew != null ? isNew : persister.getDatabaseSnapshot(id, session) == null;
    }

    /** Null if only the database can tell, as with an assigned id and no version. */
    private static @Nullable Boolean isNew(
            Object entity, EntityPersister persister, SharedSessionContractImplementor session) {
        Boolean intercepted = session.getInterceptor().isTransient(entity);
        return intercepted != null ? intercepted : persister.isTransient(entity, session);
    }

    private final class AfterMerge implements MergeEventListener {

        @Override
        public void onMerge(MergeEvent event) {
            Object entity = event.getOriginal();
            List<Runnable> resets = fields(entity).isEmpty() ? null : undo.remove(event);
            if (resets == null) {
                return;
            }
            SharedSessionContractImplementor session = event.getSession();
            EntityPersister persister = session.getEntityPersister(event.getEntityName(), entity);
            if (!persister
                    .getIdentifierType()
                    .isEqual(
                            persister.getIdentifier(entity, session),
                            persister.getIdentifier(event.getResult(), session))) {
                resets.forEach(Runnable::run);
            }
        }

        @Override
        public void onMerge(MergeEvent event, MergeContext context) {
            onMerge(event);
        }
    }
}
