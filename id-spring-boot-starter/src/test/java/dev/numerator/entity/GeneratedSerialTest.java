package dev.numerator.entity;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.numerator.SequenceGenerator;
import jakarta.persistence.CascadeType;
import jakarta.persistence.Entity;
import jakarta.persistence.EntityManager;
import jakarta.persistence.EntityManagerFactory;
import jakarta.persistence.GeneratedValue;
import jakarta.persistence.GenerationType;
import jakarta.persistence.Id;
import jakarta.persistence.MappedSuperclass;
import jakarta.persistence.OneToMany;
import jakarta.persistence.PersistenceException;
import jakarta.persistence.PrePersist;
import jakarta.persistence.Transient;
import jakarta.validation.constraints.NotNull;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.LongStream;
import org.hibernate.SessionFactory;
import org.hibernate.stat.Statistics;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.data.jpa.repository.support.SimpleJpaRepository;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.orm.jpa.SharedEntityManagerCreator;
import org.springframework.transaction.support.TransactionTemplate;

class GeneratedSerialTest {

    private static ConfigurableApplicationContext app;
    private static SessionFactory factory;
    private static Statistics statistics;
    private static JdbcTemplate jdbc;

    @BeforeAll
    static void start() {
        app = JpaApplication.with(Purchase.class, Parcel.class, Label.class, Ticket.class, Stub.class, Coupon.class)
                .properties(
                        "spring.jpa.properties.hibernate.generate_statistics=true",
                        "numerator.sequences.stub.step=10",
                        "numerator.sequences.stub.max-step=10",
                        "numerator.sequences.ticket.start=0")
                .run();
        factory = app.getBean(EntityManagerFactory.class).unwrap(SessionFactory.class);
        statistics = factory.getStatistics();
        jdbc = app.getBean(JdbcTemplate.class);
    }

    @AfterAll
    static void stop() {
        app.close();
    }

    @BeforeEach
    void clearStatistics() {
        statistics.clear();
    }

    @Test
    void fillsEveryTypeBeforePrePersistAndValidation() {
        Purchase purchase = new Purchase();
        run(em -> em.persist(purchase));

        assertThat(purchase.id).isPositive();
        assertThat(purchase.number).matches("ORD-20270102-\\d{6}");
        assertThat(purchase.reference).matches("0{9}\\d{3}");
        assertThat(purchase.boxed).isPositive();
        assertThat(purchase.primitive).isPositive();
        assertThat(purchase.seenByPrePersist).isEqualTo(purchase.values());
        assertThat(call(em -> em.find(Purchase.class, purchase.id)).values()).isEqualTo(purchase.values());
    }

    @Test
    void keepsValuesThatAreSet() {
        Purchase purchase = new Purchase();
        purchase.id = 9000L;
        purchase.number = "OLD-1";
        purchase.reference = "r";
        purchase.boxed = 0L;
        purchase.primitive = -7;
        run(em -> em.persist(purchase));

        assertThat(call(em -> em.find(Purchase.class, 9000L)).values()).containsExactly(9000L, "OLD-1", "r", 0L, -7L);
    }

    @Test
    void anEmptyStringIsUnset() {
        Purchase purchase = new Purchase();
        purchase.number = "";
        run(em -> em.persist(purchase));

        assertThat(purchase.number).startsWith("ORD-");
    }

    @Test
    void saveWithAnEmptyIdIsOneInsertAndReturnsTheSameObject() {
        Purchase purchase = new Purchase();
        Purchase saved = call(em -> new SimpleJpaRepository<Purchase, Long>(Purchase.class, em).save(purchase));

        assertThat(saved).isSameAs(purchase);
        assertThat(statistics.getEntityInsertCount()).isOne();
        assertThat(statistics.getPrepareStatementCount()).isOne();
    }

    @Test
    void noRefillCausesAFlush() {
        run(em -> {
            for (int i = 0; i < 200; i++) {
                em.persist(new Stub());
            }
            assertThat(statistics.getFlushCount()).isZero();
            assertThat(statistics.getPrepareStatementCount()).isZero();
        });

        assertThat(jdbc.queryForList("select id from stub union all select serial from stub order by 1", Long.class))
                .isEqualTo(LongStream.rangeClosed(1, 400).boxed().toList());
    }

    @Test
    void worksOnGettersAndPassesOverAZeroForAPrimitive() {
        Ticket ticket = new Ticket();
        run(em -> em.persist(ticket));

        assertThat(ticket.getId()).isOne();
        assertThat(call(em -> em.find(Ticket.class, 1L)).getCode()).isEqualTo("0001");
    }

    @Test
    void fillsAStringId() {
        Coupon coupon = new Coupon();
        run(em -> em.persist(coupon));

        assertThat(jdbc.queryForList("select id from coupon", String.class)).containsExactly("000001");
    }

    @Test
    void cascadesAreNumberedAtPersistAndAtFlush() {
        Parcel parcel = new Parcel();
        parcel.contents.add(new Purchase());
        run(em -> {
            em.persist(parcel);
            parcel.contents.add(new Purchase());
        });

        assertThat(parcel.number).isNotNull();
        assertThat(parcel.contents)
                .hasSize(2)
                .allSatisfy(child -> assertThat(child.seenByPrePersist).doesNotContainNull());
    }

    @Test
    void anOldRowIsNeverNumbered() {
        jdbc.update("insert into parcel (id) values (7000)");
        run(em -> {
            Parcel managed = em.find(Parcel.class, 7000L);
            managed.note = "changed";
            em.persist(managed);
            em.merge(managed);
            em.flush();
            em.remove(managed);
            em.persist(managed);
        });
        Parcel detached = call(em -> em.find(Parcel.class, 7000L));
        assertThatThrownBy(() -> run(em -> em.persist(detached))).isInstanceOf(PersistenceException.class);
        detached.note = "changed again";
        run(em -> em.merge(detached));

        assertThat(detached.number).isNull();
        assertThat(jdbc.queryForMap("select number, note from parcel where id = 7000"))
                .containsEntry("NUMBER", null)
                .containsEntry("NOTE", "changed again");
    }

    @Test
    void mergeWithAnAssignedIdNumbersOnlyANewRow() {
        jdbc.update("insert into label (id) values ('old')");
        Label fresh = new Label("new");
        run(em -> {
            em.merge(new Label("old"));
            assertThat(em.merge(fresh).number).isEqualTo("0001");
        });
        run(em -> em.merge(fresh));

        assertThat(jdbc.queryForList("select number from label order by id", String.class))
                .containsExactly("0001", null);
        assertThat(app.getBean(SequenceGenerator.class).nextLong("label")).isEqualTo(2);
    }

    @Test
    void mergingOneNewObjectTwiceGivesTwoNumbers() {
        Parcel template = new Parcel();
        template.contents.add(new Purchase());
        Parcel first = call(em -> em.merge(template));
        Parcel second = call(em -> em.merge(template));

        assertThat(List.of(first.number, second.number)).doesNotHaveDuplicates();
        Purchase child = first.contents.get(0);
        assertThat(child.seenByPrePersist).isEqualTo(child.values()).doesNotContainNull();
        assertThat(second.contents.get(0).number).isNotEqualTo(child.number);
    }

    @Test
    void aStatelessSessionNumbersToo() {
        Purchase purchase = new Purchase();
        factory.inStatelessTransaction(session -> session.insert(purchase));

        assertThat(call(em -> em.find(Purchase.class, purchase.id)).values())
                .doesNotContainNull()
                .isEqualTo(purchase.values());
    }

    private static void run(Consumer<EntityManager> work) {
        call(em -> {
            work.accept(em);
            return null;
        });
    }

    private static <T> T call(Function<EntityManager, T> work) {
        EntityManager em =
                SharedEntityManagerCreator.createSharedEntityManager(app.getBean(EntityManagerFactory.class));
        return app.getBean(TransactionTemplate.class).execute(status -> work.apply(em));
    }

    @MappedSuperclass
    static class Document {
        @Id
        @GeneratedSerial("document-id")
        Long id;

        @NotNull
        @GeneratedSerial("order")
        String number;
    }

    @Entity(name = "Purchase")
    static class Purchase extends Document {
        @GeneratedSerial(value = "txn", length = 12)
        String reference;

        @GeneratedSerial("boxed")
        Long boxed;

        @GeneratedSerial("primitive")
        long primitive;

        @Transient
        List<Object> seenByPrePersist;

        @PrePersist
        void look() {
            seenByPrePersist = values();
        }

        List<Object> values() {
            return Arrays.asList(id, number, reference, boxed, primitive);
        }
    }

    @Entity(name = "Parcel")
    static class Parcel {
        @Id
        @GeneratedValue(strategy = GenerationType.IDENTITY)
        Long id;

        @GeneratedSerial("order")
        String number;

        String note;

        @OneToMany(cascade = CascadeType.ALL)
        List<Purchase> contents = new ArrayList<>();
    }

    @Entity(name = "Label")
    static class Label {
        @Id
        String id;

        @GeneratedSerial(value = "label", length = 4)
        String number;

        Label() {}

        Label(String id) {
            this.id = id;
        }
    }

    @Entity(name = "Ticket")
    static class Ticket {
        private long key;
        private String text;

        @Id
        @GeneratedSerial("ticket")
        long getId() {
            return key;
        }

        void setId(long id) {
            key = id;
        }

        @GeneratedSerial(value = "ticket-code", length = 4)
        String getCode() {
            return text;
        }

        void setCode(String code) {
            text = code;
        }
    }

    @Entity(name = "Stub")
    static class Stub {
        @Id
        @GeneratedSerial("stub")
        Long id;

        @GeneratedSerial("stub")
        Long serial;
    }

    @Entity(name = "Coupon")
    static class Coupon {
        @Id
        @GeneratedSerial(value = "coupon", length = 6)
        String id;
    }
}
