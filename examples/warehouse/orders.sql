-- The application's database. The people and places are made up.
CREATE SCHEMA orders;
CREATE TABLE orders.seller (id int PRIMARY KEY, first_name text, last_name text);
CREATE TABLE orders.city (id int PRIMARY KEY, name text);
CREATE TABLE orders.customer (
  custid int PRIMARY KEY, dear int, first_name text, last_name text, age int, city_id int, seller_id int);

INSERT INTO orders.seller VALUES (10, 'Ida', 'Ames'), (11, 'Noor', 'Bard');
INSERT INTO orders.city VALUES (1, 'Larkmouth'), (2, 'Fenwater');
INSERT INTO orders.customer VALUES
  (101, 0, 'Piet', 'Brook', 24, 1, 10),
  (102, 2, 'Tove', 'Gold', 67, 2, NULL),
  (103, 0, 'Ola', 'Vik', 38, 9, 10),
  (104, 1, 'Jo', 'Lund', 45, 2, 11);
