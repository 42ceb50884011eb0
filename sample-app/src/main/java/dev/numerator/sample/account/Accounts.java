package dev.numerator.sample.account;

import java.nio.charset.StandardCharsets;
import java.util.Locale;
import org.springframework.context.annotation.Profile;
import org.springframework.dao.DataIntegrityViolationException;
import org.springframework.http.HttpStatus;
import org.springframework.security.core.userdetails.User;
import org.springframework.security.core.userdetails.UserDetails;
import org.springframework.security.core.userdetails.UserDetailsService;
import org.springframework.security.core.userdetails.UsernameNotFoundException;
import org.springframework.security.crypto.factory.PasswordEncoderFactories;
import org.springframework.security.crypto.password.PasswordEncoder;
import org.springframework.stereotype.Service;
import org.springframework.web.server.ResponseStatusException;

/** Keeps names and password hashes. Names are held in lower case, so that every database compares them alike. */
@Service
@Profile("full")
class Accounts implements UserDetailsService {

    private static final int SHORTEST_PASSWORD = 8;
    /** All that bcrypt reads. */
    private static final int MOST_PASSWORD_BYTES = 72;

    static final String PASSWORD_RULE =
            "must have at least %d characters and at most %d bytes".formatted(SHORTEST_PASSWORD, MOST_PASSWORD_BYTES);

    private final PasswordEncoder encoder = PasswordEncoderFactories.createDelegatingPasswordEncoder();
    private final AccountRepository accounts;
    private final String adminHash;

    Accounts(AccountRepository accounts, Admin admin) {
        this.accounts = accounts;
        this.adminHash = encoder.encode(admin.password());
    }

    void register(String typedName, String password) {
        if (!acceptable(password)) {
            throw new ResponseStatusException(HttpStatus.BAD_REQUEST, "password: " + PASSWORD_RULE);
        }
        String name = typedName.toLowerCase(Locale.ROOT);
        if (name.equals(Admin.NAME)) {
            throw taken(name);
        }
        try {
            accounts.save(Account.of(name, encoder.encode(password)));
        } catch (DataIntegrityViolationException e) {
            throw accounts.findByName(name).isPresent() ? taken(name) : e;
        }
    }

    @Override
    public UserDetails loadUserByUsername(String typedName) {
        String name = typedName.toLowerCase(Locale.ROOT);
        if (name.equals(Admin.NAME)) {
            return User.withUsername(Admin.NAME)
                    .password(adminHash)
                    .roles(Admin.ROLE)
                    .build();
        }
        return accounts.findByName(name)
                .map(account -> User.withUsername(account.getName())
                        .password(account.getPasswordHash())
                        .build())
                .orElseThrow(() -> new UsernameNotFoundException("There is no such account."));
    }

    static boolean acceptable(String password) {
        return password.length() >= SHORTEST_PASSWORD
                && password.getBytes(StandardCharsets.UTF_8).length <= MOST_PASSWORD_BYTES;
    }

    private static ResponseStatusException taken(String name) {
        return new ResponseStatusException(HttpStatus.CONFLICT, "The name " + name + " is taken.");
    }
}
