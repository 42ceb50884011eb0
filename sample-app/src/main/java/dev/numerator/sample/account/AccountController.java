package dev.numerator.sample.account;

import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import jakarta.validation.Valid;
import jakarta.validation.constraints.NotNull;
import jakarta.validation.constraints.Pattern;
import java.util.Objects;
import org.springframework.context.annotation.Profile;
import org.springframework.http.HttpStatus;
import org.springframework.security.authentication.BadCredentialsException;
import org.springframework.security.authentication.UsernamePasswordAuthenticationToken;
import org.springframework.security.authentication.dao.DaoAuthenticationProvider;
import org.springframework.security.core.Authentication;
import org.springframework.security.core.authority.AuthorityUtils;
import org.springframework.security.core.context.SecurityContextImpl;
import org.springframework.security.web.context.HttpSessionSecurityContextRepository;
import org.springframework.web.bind.annotation.DeleteMapping;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestBody;
import org.springframework.web.bind.annotation.ResponseStatus;
import org.springframework.web.bind.annotation.RestController;
import org.springframework.web.server.ResponseStatusException;

/** Only registering and signing in read the database. From then on the session in Redis says who is calling. */
@RestController
@Profile("full")
class AccountController {

    private final HttpSessionSecurityContextRepository sessions = new HttpSessionSecurityContextRepository();
    private final Accounts accounts;
    private final DaoAuthenticationProvider passwords;

    AccountController(Accounts accounts) {
        this.accounts = accounts;
        this.passwords = new DaoAuthenticationProvider(accounts);
    }

    @PostMapping("/api/accounts")
    @ResponseStatus(HttpStatus.CREATED)
    Caller register(
            @Valid @RequestBody Credentials credentials, HttpServletRequest request, HttpServletResponse response) {
        accounts.register(credentials.name(), credentials.password());
        return signIn(credentials, request, response);
    }

    @PostMapping("/api/session")
    Caller signIn(
            @Valid @RequestBody Credentials credentials, HttpServletRequest request, HttpServletResponse response) {
        Authentication caller = check(credentials);
        // An id that was known before the sign-in is worth nothing after it.
        signOut(request);
        sessions.saveContext(new SecurityContextImpl(caller), request, response);
        return Caller.of(caller);
    }

    @GetMapping("/api/session")
    Caller whoAmI(Authentication caller) {
        return Caller.of(caller);
    }

    @DeleteMapping("/api/session")
    @ResponseStatus(HttpStatus.NO_CONTENT)
    void signOut(HttpServletRequest request) {
        var session = request.getSession(false);
        if (session != null) {
            session.invalidate();
        }
    }

    /** Returns the name and roles alone, so that no password or hash reaches the session. */
    private Authentication check(Credentials credentials) {
        if (!Accounts.acceptable(credentials.password())) {
            throw wrong();
        }
        try {
            Authentication checked = Objects.requireNonNull(passwords.authenticate(
                    UsernamePasswordAuthenticationToken.unauthenticated(credentials.name(), credentials.password())));
            return UsernamePasswordAuthenticationToken.authenticated(checked.getName(), null, checked.getAuthorities());
        } catch (BadCredentialsException e) {
            throw wrong();
        }
    }

    private static ResponseStatusException wrong() {
        return new ResponseStatusException(HttpStatus.UNAUTHORIZED, "The name or the password is wrong.");
    }

    record Credentials(
            @NotNull
            @Pattern(
                    regexp = "[A-Za-z0-9_-]{1," + Account.LONGEST_NAME + "}",
                    message = "must be 1 to " + Account.LONGEST_NAME + " letters, digits, dashes or underscores")
            String name,

            @NotNull String password) {

        /** Keeps the password out of debug logs. */
        @Override
        public String toString() {
            return name;
        }
    }

    record Caller(String name, boolean admin) {

        static Caller of(Authentication caller) {
            return new Caller(
                    caller.getName(),
                    AuthorityUtils.authorityListToSet(caller.getAuthorities()).contains("ROLE_" + Admin.ROLE));
        }
    }
}
