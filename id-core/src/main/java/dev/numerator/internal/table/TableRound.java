package dev.numerator.internal.table;

import dev.numerator.SequenceException;
import dev.numerator.internal.spi.Definition;
import dev.numerator.internal.spi.Operation;
import dev.numerator.internal.spi.Outcome;
import dev.numerator.store.CounterKey;
import dev.numerator.store.Row;
import dev.numerator.store.RowChange;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.IdentityHashMap;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * One round on one table. It reads all the counters' rows at once, applies each source's rule, and writes the results at
 * once. A row that is locked or has changed meanwhile is left out, and its operation is {@code BUSY}.
 */
final class TableRound {

    /** An operation whose source this round has locked. */
    private static final class Member {

        final int index;
        final Operation operation;
        final TableRangeSource source;
        RowChange change;

        Member(int index, Operation operation, TableRangeSource source) {
            this.index = index;
            this.operation = operation;
            this.source = source;
            this.change = new RowChange(Row.absent(source.key), Row.absent(source.key));
        }

        boolean writes() {
            return !change.after().equals(change.before());
        }
    }

    private final Rows rows;
    private final DefinitionHistory history;
    private final ResidueClass residue;

    TableRound(Rows rows, DefinitionHistory history, ResidueClass residue) {
        this.rows = rows;
        this.history = history;
        this.residue = residue;
    }

    List<Outcome> run(List<Operation> operations) {
        Outcome[] outcomes = new Outcome[operations.size()];
        IdentityHashMap<Definition, Outcome> unrecorded = history.tryRecord(operations.stream()
                .filter(operation -> operation.request() != null)
                .map(operation -> ((TableRangeSource) operation.source()).definition)
                .toList());
        Map<CounterKey, Member> members = new LinkedHashMap<>();
        try {
            for (int i = 0; i < outcomes.length; i++) {
                Operation operation = operations.get(i);
                TableRangeSource source = (TableRangeSource) operation.source();
                Outcome early = operation.request() != null
                        ? unrecorded.get(source.definition)
                        : source.hasUnused(operation.lastUsed()) ? null : Outcome.Plain.GIVEN_BACK;
                outcomes[i] = early != null ? early : Outcome.Plain.BUSY;
                if (early == null && !members.containsKey(source.key) && source.lock.tryLock()) {
                    members.put(source.key, new Member(i, operation, source));
                }
            }
            if (!members.isEmpty()) {
                finish(write(List.copyOf(members.values())), outcomes);
            }
        } finally {
            members.values().forEach(member -> member.source.lock.unlock());
        }
        return Arrays.asList(outcomes);
    }

    /** Returns the members whose change was made, or who needed none. */
    private List<Member> write(List<Member> members) {
        List<CounterKey> keys = new ArrayList<>();
        for (Member member : members) {
            member.source.beforeRead(member.operation);
            keys.add(member.source.key);
        }
        // The residue class is read after the counters, so a split that has copied a counter is always noticed.
        keys.add(ResidueClass.KEY);
        Iterator<Boolean> made = rows.store()
                .tryUpdate(keys, read -> {
                    residue.check(read.get(members.size()));
                    for (int i = 0; i < members.size(); i++) {
                        Member member = members.get(i);
                        member.change = new RowChange(read.get(i), member.source.apply(member.operation, read.get(i)));
                    }
                    return members.stream()
                            .filter(Member::writes)
                            .map(member -> member.change)
                            .toList();
                })
                .iterator();
        List<Member> done = new ArrayList<>();
        for (Member member : members) {
            boolean lost = member.writes() && !made.next();
            member.source.contended = lost && member.change.before().exists();
            if (!lost) {
                done.add(member);
            }
        }
        return done;
    }

    private void finish(List<Member> done, Outcome[] outcomes) {
        if (done.stream()
                .anyMatch(member -> member.writes() && !member.change.before().exists())) {
            // A split may have copied the table just before the new rows were in it.
            residue.check(rows);
        }
        Set<String> restored = done.stream()
                .filter(member -> member.operation.request() != null && member.source.showsRestore(member.change))
                .map(member -> member.source.key.name())
                .collect(Collectors.toSet());
        history.restore(restored);
        for (Member member : done) {
            try {
                outcomes[member.index] = member.source.finish(member.operation, member.change);
            } catch (SequenceException e) {
                outcomes[member.index] = new Outcome.Failed(e);
            }
        }
    }
}
