package dev.numerator.sample.account;

import java.util.UUID;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.beans.factory.annotation.Value;
import org.springframework.context.annotation.Profile;
import org.springframework.stereotype.Component;

/** The one account that may list sales and handle parked messages. It is configured, not stored. */
@Component
@Profile("full")
public class Admin {

    public static final String NAME = "admin";

    static final String ROLE = "ADMIN";

    private static final Logger log = LoggerFactory.getLogger(Admin.class);

    private final String password;

    Admin(@Value("${shop.admin-password:}") String configured) {
        password = configured.isEmpty() ? UUID.randomUUID().toString() : configured;
        if (!Accounts.acceptable(password)) {
            throw new IllegalArgumentException("shop.admin-password " + Accounts.PASSWORD_RULE);
        }
        if (configured.isEmpty()) {
            log.warn("Sign in as {} with the password {} (set shop.admin-password to choose one)", NAME, password);
        }
    }

    public String password() {
        return password;
    }
}
