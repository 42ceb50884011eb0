package dev.numerator.sample.account;

import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.context.annotation.Profile;
import org.springframework.http.HttpMethod;
import org.springframework.http.HttpStatus;
import org.springframework.http.MediaType;
import org.springframework.http.ProblemDetail;
import org.springframework.security.config.annotation.web.builders.HttpSecurity;
import org.springframework.security.config.annotation.web.configurers.AbstractHttpConfigurer;
import org.springframework.security.web.SecurityFilterChain;
import org.springframework.security.web.csrf.CsrfException;
import tools.jackson.databind.json.JsonMapper;

/** Who may call what. A route under /api that is not named here needs a sign-in. */
@Configuration(proxyBeanMethods = false)
class AccessRules {

    /** These act for no account, so a forged request could do nothing that its sender can't. */
    private static final String[] WITHOUT_ACCOUNT = {"/api/orders/**", "/api/invoices/**", "/api/vouchers/**"};

    private static final String CONTENT_POLICY =
            "default-src 'self'; base-uri 'none'; form-action 'self'; frame-ancestors 'none'; require-trusted-types-for 'script'";

    private final JsonMapper json;

    AccessRules(JsonMapper json) {
        this.json = json;
    }

    @Bean
    @Profile("!full")
    SecurityFilterChain withoutAccounts(HttpSecurity http) {
        return common(http).csrf(AbstractHttpConfigurer::disable).build();
    }

    @Bean
    @Profile("full")
    SecurityFilterChain withAccounts(HttpSecurity http) {
        return common(http)
                .csrf(csrf -> csrf.spa().ignoringRequestMatchers(WITHOUT_ACCOUNT))
                .authorizeHttpRequests(routes -> {
                    routes.requestMatchers("/api/admin/**").hasRole(Admin.ROLE);
                    routes.requestMatchers(WITHOUT_ACCOUNT).permitAll();
                    routes.requestMatchers(HttpMethod.GET, "/api/sales/**").permitAll();
                    routes.requestMatchers(HttpMethod.POST, "/api/accounts", "/api/session")
                            .permitAll();
                    routes.requestMatchers(HttpMethod.DELETE, "/api/session").permitAll();
                    routes.requestMatchers("/api/**").authenticated();
                    // The page and the short links' redirects.
                    routes.anyRequest().permitAll();
                })
                .exceptionHandling(failures -> failures.authenticationEntryPoint(
                                (request, response, e) -> refuse(response, HttpStatus.UNAUTHORIZED, "Sign in first."))
                        .accessDeniedHandler((request, response, e) -> refuse(
                                response,
                                HttpStatus.FORBIDDEN,
                                e instanceof CsrfException
                                        ? "Send the value of the XSRF-TOKEN cookie in the X-XSRF-TOKEN header."
                                        : "Only the admin may do this.")))
                .build();
    }

    private static HttpSecurity common(HttpSecurity http) {
        return http.headers(headers -> headers.contentSecurityPolicy(policy -> policy.policyDirectives(CONTENT_POLICY)))
                // It would open a session for each refused request.
                .requestCache(AbstractHttpConfigurer::disable)
                .logout(AbstractHttpConfigurer::disable);
    }

    private void refuse(HttpServletResponse response, HttpStatus status, String detail) throws IOException {
        response.setStatus(status.value());
        response.setContentType(MediaType.APPLICATION_PROBLEM_JSON_VALUE);
        json.writeValue(response.getOutputStream(), ProblemDetail.forStatusAndDetail(status, detail));
    }
}
