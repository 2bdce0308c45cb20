-- The warehouse. Replication creates its staging schema, orders.
CREATE SCHEMA sales;
CREATE TABLE sales.age_range (youngest int, oldest int, label text);
CREATE TABLE sales.city (id int PRIMARY KEY, name text);
CREATE TABLE sales.customer (
  cust_id int PRIMARY KEY,
  cust_name text NOT NULL,
  age_range text,
  city_id int CONSTRAINT known_city REFERENCES sales.city,
  sales_pers text,
  created date);

INSERT INTO sales.age_range VALUES (0, 29, 'Under 30'), (30, 59, '30 to 59'), (60, 200, '60 or more');
