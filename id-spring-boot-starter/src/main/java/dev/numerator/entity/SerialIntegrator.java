package dev.numerator.entity;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.hibernate.SessionFactory;
import org.hibernate.SessionFactoryObserver;
import org.hibernate.boot.Metadata;
import org.hibernate.boot.spi.BootstrapContext;
import org.hibernate.boot.spi.MetadataImplementor;
import org.hibernate.engine.config.spi.ConfigurationService;
import org.hibernate.engine.spi.SessionFactoryImplementor;
import org.hibernate.integrator.spi.Integrator;
import org.hibernate.mapping.Component;
import org.hibernate.mapping.PersistentClass;
import org.hibernate.mapping.Property;
import org.hibernate.service.spi.SessionFactoryServiceRegistry;
import org.jspecify.annotations.Nullable;

/**
 * Checks every annotated property of a persistence unit, and hooks it into Hibernate. It is found as a Java service
 * (hence public), which leaves the one {@code IntegratorProvider} setting to the application.
 */
public final class SerialIntegrator implements Integrator {

    /** The persistence unit's setting that holds the application's {@link EntityNumbering}. */
    static final String SETTING = "dev.numerator.entity.fields";

    @Override
    public void integrate(Metadata metadata, BootstrapContext bootstrap, SessionFactoryImplementor factory) {
        Object setting = bootstrap
                .getServiceRegistry()
                .requireService(ConfigurationService.class)
                .getSettings()
                .get(SETTING);
        Map<Class<?>, List<SerialField>> plainFields = new HashMap<>();
        for (PersistentClass entity : metadata.getEntityBindings()) {
            for (SerialField field : fields(entity, setting)) {
                String name = field.property().name();
                Property id = entity.getIdentifierProperty();
                if (id != null && id.getName().equals(name)) {
                    factory.addObserver(bindingId(factory, entity.getEntityName(), field));
                } else {
                    checkInserted(entity, field.property());
                    plainFields
                            .computeIfAbsent(entity.getMappedClass(), type -> new ArrayList<>())
                            .add(field);
                }
            }
        }
        ((MetadataImplementor) metadata).visitRegisteredComponents(SerialIntegrator::refuseAnnotated);
        if (!plainFields.isEmpty()) {
            new SerialListener(plainFields).register(factory.getEventEngine().getListenerRegistry());
        }
    }

    private static List<SerialField> fields(PersistentClass entity, @Nullable Object setting) {
        if (entity.getClassName() == null) {
            return List.of();
        }
        if (setting instanceof EntityNumbering numbering) {
            return numbering.fieldsOf(entity.getMappedClass()).all();
        }
        refuseAny(
                entity.getMappedClass(),
                "its persistence unit has no SequenceGenerator",
                "Let Numerator's auto-configuration run, and build the unit with a"
                        + " LocalContainerEntityManagerFactoryBean bean");
        return List.of();
    }

    private static void checkInserted(PersistentClass entity, AnnotatedProperty annotated) {
        for (Property property : entity.getPropertyClosure()) {
            if (property.getName().equals(annotated.name())
                    && property.isInsertable()
                    && !property.equals(entity.getVersion())) {
                return;
            }
        }
        throw annotated.refuse(
                "it is transient, not insertable, a version or part of a composite id",
                "Annotate an insertable column or a simple @Id");
    }

    private static void refuseAnnotated(Component component) {
        if (!component.isDynamic() && !component.isEmbedded() && component.getComponentClassName() != null) {
            refuseAny(component.getComponentClass(), "it is in an embeddable", "Move the property to the entity");
        }
    }

    private static void refuseAny(Class<?> type, String problem, String remedy) {
        List<AnnotatedProperty> annotated = AnnotatedProperty.of(type);
        if (!annotated.isEmpty()) {
            throw annotated.get(0).refuse(problem, remedy);
        }
    }

    /** Id generators exist only once the factory is complete. */
    private static SessionFactoryObserver bindingId(
            SessionFactoryImplementor factory, String entityName, SerialField field) {
        return new SessionFactoryObserver() {
            @Override
            public void sessionFactoryCreated(SessionFactory created) {
                Object generator = factory.getMappingMetamodel()
                        .getEntityDescriptor(entityName)
                        .getGenerator();
                if (!(generator instanceof SerialIdGenerator ours)) {
                    throw field.property()
                            .refuse(
                                    "Hibernate uses another generator for this id",
                                    "Put the annotation beside @Id, and remove @GeneratedValue");
                }
                ours.bind(field);
            }
        };
    }

    /** Abstract in Hibernate 6.6. */
    @Override
    public void disintegrate(SessionFactoryImplementor factory, SessionFactoryServiceRegistry registry) {}
}
