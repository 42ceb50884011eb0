package dev.numerator.sample.account;

import dev.numerator.entity.GeneratedSerial;
import jakarta.persistence.Column;
import jakarta.persistence.Entity;
import jakarta.persistence.Id;
import jakarta.persistence.Table;

@Entity
@Table(name = "accounts")
class Account {

    static final int LONGEST_NAME = 32;

    @Id
    @GeneratedSerial("account-id")
    private Long id;

    @Column(nullable = false, unique = true, updatable = false, length = LONGEST_NAME)
    private String name;

    @Column(nullable = false)
    private String passwordHash;

    protected Account() {}

    static Account of(String name, String passwordHash) {
        Account account = new Account();
        account.name = name;
        account.passwordHash = passwordHash;
        return account;
    }

    String getName() {
        return name;
    }

    String getPasswordHash() {
        return passwordHash;
    }
}
