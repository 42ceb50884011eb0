spring.main.banner-mode: off
spring.main.web-application-type: none
